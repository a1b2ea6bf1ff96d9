"""The reader's language, and the functions that give a message in it. Internal.

A message is a whole English sentence with named placeholders: `_("You caught {name}!", name=name)`.
A whole number is written as the language writes it, so give an id or a year as text.
Translations are read straight from their `.po` files, so nothing needs compiling.
"""

import csv
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache, partial
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from typing import Literal

from kaijudex.resources import DATA

log = logging.getLogger(__name__)

ENGLISH = "en"
FOLDER = DATA / "languages"


@cache
def languages() -> list[str]:
    return [ENGLISH, *sorted(file.stem for file in FOLDER.glob("*.po"))]


def language_for(locale: str) -> str:
    """Returns our nearest language to a Discord locale: `es` for `es-419`, or else English."""
    candidates = (locale, locale.partition("-")[0])
    return next((language for language in candidates if language in languages()), ENGLISH)


@cache
def local_names() -> dict[str, dict[str, str]]:
    """Reads what each bundled species is called, in each language that has its own names."""
    rows = csv.DictReader((DATA / "pokedex-names.csv").read_text("utf-8-sig").splitlines())
    return {row.pop("name"): row for row in rows}


@cache
def catalogue(language: str) -> NullTranslations:
    """Loads a language's translations. A file that cannot be read gives English."""
    if language == ENGLISH:
        return NullTranslations()
    from babel import Locale, UnknownLocaleError
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import PoFileError, read_po

    try:
        with (FOLDER / f"{language}.po").open(encoding="utf-8-sig") as file:
            messages = read_po(file, Locale.parse(language, sep="-"), abort_invalid=True)
        for message in messages:
            if message.pluralizable and not all(message.string or ()):
                message.flags.add("fuzzy")  # Left out, or Babel would guess its English form.
        write_mo(compiled := BytesIO(), messages)
        return GNUTranslations(BytesIO(compiled.getvalue()))
    except (OSError, ValueError, LookupError, PoFileError, UnknownLocaleError) as error:
        log.warning("English is shown in place of %s.po, which cannot be read: %s", language, error)
        return NullTranslations()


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
