"""The reader's language, and the functions that give a message in it. Internal.

A message is a whole English sentence with named placeholders: `_("You caught {name}!", name=name)`.
A whole number is written as the language writes it, so give an id or a year as text.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, partial
from gettext import GNUTranslations
from typing import Literal

from kaijudex.catalogues import ENGLISH, catalogue

Message = Callable[..., str]
"""A message that is translated when it is called, with its placeholders."""

_language: ContextVar[str | Callable[[], str]] = ContextVar("language", default=ENGLISH)


def current_language() -> str:
    language = _language.get()
    return language if isinstance(language, str) else language()


@contextmanager
def speaking(language: str | Callable[[], str]) -> Iterator[None]:
    """Sets the language of messages. Give a function if it may change before the block ends."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def _(message: str, /, **fields: object) -> str:
    return pgettext("", message, **fields)


def pgettext(context: str, message: str, /, **fields: object) -> str:
    """Translates a short or ambiguous message, with a context for its translator, like `button`."""
    return _filled_or_english(translated(context, message), message, fields)


def ngettext(one: str, other: str, count: int, /, **fields: object) -> str:
    """Translates the form that fits the count, which is also the placeholder `{count}`."""
    found = catalogue(current_language()).ngettext(one, other, count)
    return _filled_or_english(found, one if count == 1 else other, {"count": count, **fields})


def translated(context: str, text: str) -> str:
    """Translates text, such as a bundled description, if possible. Its braces stay as they are."""
    translations = catalogue(current_language())
    return translations.pgettext(context, text) if context else translations.gettext(text)


def lazy(message: str) -> Message:
    """Puts off translating a message, such as a module's constant, until its reader is known."""
    return partial(_, message)


def lazy_pgettext(context: str, message: str) -> Message:
    return partial(pgettext, context, message)


def format_number(number: int) -> str:
    language = current_language()
    return f"{number:,}" if language == ENGLISH else _number_in(language, number)


def format_list(items: Sequence[str], style: Literal["standard", "or"] = "standard") -> str:
    """Joins items as the language does: `a, b and c`, or `a, b or c`."""
    from babel import lists

    return lists.format_list(items, style, locale=babel_locale(current_language()))


def own_name(language: str) -> str:
    """Returns the language's name for itself, such as `Español`, or else its code."""
    with speaking(language):  # Babel knows these names, but would load 2 MiB for each.
        # Translators: Write the name of your own language, such as "Deutsch".
        name = pgettext("language", "English")
    return language if name == "English" and language != ENGLISH else name


def _filled_or_english(translation: str, english: str, fields: dict[str, object]) -> str:
    try:
        return _filled(translation, fields)
    except (LookupError, AttributeError, TypeError, ValueError):  # A mistyped placeholder.
        return _filled(english, fields)


def _filled(message: str, fields: dict[str, object]) -> str:
    return message.format_map(
        {name: format_number(v) if isinstance(v, int) else v for name, v in fields.items()}
    )


@lru_cache(4096)
def _number_in(language: str, number: int) -> str:
    from babel import numbers  # Babel is slow to import, and the command line rarely needs it.

    return numbers.format_decimal(number, locale=babel_locale(language))


def babel_locale(language: str) -> str:
    """Returns Babel's name for the language."""
    is_translated = isinstance(catalogue(language), GNUTranslations)
    return language.replace("-", "_") if is_translated else "en_GB"
