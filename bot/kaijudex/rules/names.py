"""How a name is kept, and when two names are the same."""

import re
import unicodedata

MAX_NAME_LENGTH = 100

# Zero-width spaces, soft hyphens and direction marks. Joiners stay: emoji and Persian need them.
INVISIBLE = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_JOINERS_AND_SPACE = "\u200c\u200d "


def tidy(text: str) -> str:
    """The name as it is kept: composed accents, single spaces, nothing invisible."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", INVISIBLE.sub("", text))
    return " ".join(text.split()).strip(_JOINERS_AND_SPACE)


def is_tidy(text: str) -> bool:
    """Quick on any length of text. If it is true, `tidy` would change nothing."""
    is_well_spaced = "  " not in text and not text.startswith(" ") and not text.endswith(" ")
    return is_well_spaced and text.isprintable() and unicodedata.is_normalized("NFC", text)


def identity(name: str) -> str:
    """Two names are the same exactly when their identities are equal."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())
