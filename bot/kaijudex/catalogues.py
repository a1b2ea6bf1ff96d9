"""Reads translations straight from their `.po` files, so nothing needs compiling. Internal."""

import gettext
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Sequence
from functools import cache
from string import Formatter
from typing import TYPE_CHECKING, NamedTuple

from kaijudex.resources import DATA

if TYPE_CHECKING:
    from babel.messages import Message

ENGLISH = "en"
FOLDER = DATA / "languages"

_SOUND_LINE = re.compile(r'#.*|(msg\w+(\[\d])?\s*)?"([^"\\]|\\.)*"|')
"""A comment, a text in quotes, or nothing. Babel takes any letter for a missing quote."""


class Catalogue(NamedTuple):
    """One language's translations: the forms of each, by its context and its English."""

    messages: dict[tuple[str, str], Sequence[str]]
    plural_form: Callable[[int], int] = int
    faults: Sequence[str] = ()
    """What is wrong with the file. Members read English in place of whatever is."""

    def find(self, context: str, message: str, count: int | None = None) -> str | None:
        forms = self.messages.get((context, message))
        return forms[0 if count is None else self.plural_form(count)] if forms else None


@cache
def languages() -> list[str]:
    return [ENGLISH, *sorted(file.stem for file in FOLDER.glob("*.po"))]


def language_for(locale: str) -> str:
    """The nearest to one of Discord's: `es` for `es-419`, and English if there is none."""
    candidates = (locale, locale.partition("-")[0])
    return next((language for language in candidates if language in languages()), ENGLISH)


@cache
def catalogue(language: str) -> Catalogue:
    if language == ENGLISH:
        return Catalogue({})
    from babel import Locale, UnknownLocaleError
    from babel.messages.pofile import PoFileError, read_po

    path = FOLDER / f"{language}.po"
    try:
        lines = path.read_bytes().removeprefix(BOM_UTF8).splitlines()
        if fault := _first_unsound(lines):
            return Catalogue({}, faults=[f"{path.name}, {fault}"])
        read = read_po(lines, Locale.parse(language, sep="-"), abort_invalid=True)
        plural_form = gettext.c2py(read.plural_expr)
        if max(map(plural_form, range(200))) >= read.num_plurals:
            raise ValueError("Plural-Forms gives more forms than its nplurals")
    except PoFileError as error:
        return Catalogue({}, faults=[f"{path.name}, line {error.lineno + 1}: cannot be read"])
    except (OSError, ValueError, LookupError, UnknownLocaleError) as error:
        return Catalogue({}, faults=[f"{path.name}: {error}"])
    messages, faults = {}, []
    for message in read:
        english, forms = _forms(message.id), _forms(message.string or "")
        if not (english[0] and any(forms)) or message.fuzzy:
            continue
        where = f"{path.name}, line {message.lineno}"
        if not all(forms):
            faults.append(f"{where}: needs msgstr[0] to msgstr[{read.num_plurals - 1}]")
        elif _keeps_placeholders(message):
            messages[message.context or "", english[0]] = forms
        else:
            faults.append(f"{where}: its {{placeholders}} differ")
    return Catalogue(messages, plural_form, faults)


def _first_unsound(lines: list[bytes]) -> str | None:
    for number, line in enumerate(lines, 1):
        try:
            if not _SOUND_LINE.fullmatch(line.decode().strip()):
                return f"line {number}: cannot be read"
        except UnicodeDecodeError:
            return f"line {number}: is not UTF-8"
    return None


def _keeps_placeholders(message: "Message") -> bool:
    """A plural's form may leave the count out, as in "a monster"."""
    free = {("count", "", None)} if message.pluralizable else set()
    try:
        wanted = _placeholders(_forms(message.id)[-1]) - free
        return all(_placeholders(form) - free == wanted for form in _forms(message.string or ""))
    except ValueError:  # A brace with no partner.
        return False


def _placeholders(text: str) -> set[tuple[str | None, ...]]:
    return {part[1:] for part in Formatter().parse(text) if part[1] is not None}


def _forms(text: str | Sequence[str]) -> Sequence[str]:
    return (text,) if isinstance(text, str) else text
