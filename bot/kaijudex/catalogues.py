"""Reads translations straight from their `.po` files, so nothing needs compiling. Internal."""

import csv
import logging
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO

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
