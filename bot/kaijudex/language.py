"""The reader's language, and the functions that give a message in it. Internal.

A message is a whole English sentence with named placeholders: `_("You caught {name}!", name=name)`.
A whole number is written as the language writes it, so give an id or a year as text.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, partial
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
    """A function is asked for each message, for a language that may be learned meanwhile."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def _(message: str, /, **fields: object) -> str:
    return pgettext("", message, **fields)


def pgettext(context: str, message: str, /, **fields: object) -> str:
    """For a short or ambiguous message. The context, such as `button`, is for its translator."""
    return _filled(translated(context, message), fields)


def ngettext(one: str, other: str, count: int, /, **fields: object) -> str:
    """The form that fits the count, which is also the placeholder `{count}`."""
    found = catalogue(current_language()).find("", one, count)
    return _filled(found or (one if count == 1 else other), {"count": count, **fields})


def translated(context: str, text: str) -> str:
    """For data that may have a translation, such as a bundled description. Braces stay."""
    return catalogue(current_language()).find(context, text) or text


def lazy(message: str) -> Message:
    """For text that is written before its reader is known, such as a module's constant."""
    return partial(_, message)


def lazy_pgettext(context: str, message: str) -> Message:
    return partial(pgettext, context, message)


def format_number(number: int) -> str:
    language = current_language()
    return f"{number:,}" if language == ENGLISH else _number_in(language, number)


def format_list(items: Sequence[str], style: Literal["standard", "or"] = "standard") -> str:
    """Such as `a, b and c`, or `a, b or c`."""
    from babel import lists

    return lists.format_list(items, style, locale=babel_locale(current_language()))


def own_name(language: str) -> str:
    """Such as `Español`, or else its code. Babel would load 2 MiB of each language for this."""
    with speaking(language):
        # Translators: Write the name of your own language, such as "Deutsch".
        name = pgettext("language", "English")
    return language if name == "English" and language != ENGLISH else name


def _filled(message: str, fields: dict[str, object]) -> str:
    return message.format_map(
        {name: format_number(v) if isinstance(v, int) else v for name, v in fields.items()}
    )


@lru_cache(4096)
def _number_in(language: str, number: int) -> str:
    from babel import numbers  # Babel is slow to import, and the command line rarely needs it.

    return numbers.format_decimal(number, locale=babel_locale(language))


def babel_locale(language: str) -> str:
    """Babel's name for the language."""
    return language.replace("-", "_") if catalogue(language).messages else "en_GB"
