"""How a name is kept, and when two names are the same."""

import re
import unicodedata
from hashlib import sha256
from typing import Literal

MAX_NAME_LENGTH = 100

# Zero-width spaces, soft hyphens and direction marks. Joiners stay: emoji and Persian need them.
INVISIBLE = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_JOINERS_AND_SPACE = "\u200c\u200d "

_MAX_MARKS_IN_A_ROW = MAX_NAME_LENGTH + 10  # A letter absorbs only a few.
# Whatever may be a combining mark. The two halfwidth kana signs become marks under NFKD.
_SIGN, _KANA_SIGN = r"[^\w\x00-\x7f]", r"[\uff9e\uff9f]"
_MARK = f"(?:{_SIGN}|{_KANA_SIGN})"
_PILE_OF_MARKS = re.compile(
    f"(?<!{_MARK})({_MARK}{{{_MAX_MARKS_IN_A_ROW + 1}}}(?:{_SIGN}++|{_KANA_SIGN}++)*+)"
)


def normalised(form: Literal["NFC", "NFKD"], text: str) -> str:
    """Does as `unicodedata.normalize`, which takes quadratic time on a run of combining marks.

    A run that is too long for any name is left as it is.
    """
    if len(text) <= _MAX_MARKS_IN_A_ROW:
        return unicodedata.normalize(form, text)
    parts = _PILE_OF_MARKS.split(text)
    parts[::2] = [unicodedata.normalize(form, part) for part in parts[::2]]
    return "".join(parts)


def tidy(text: str) -> str:
    """Returns the name as it is kept: composed accents, single spaces, nothing invisible."""
    if not text.isascii():
        text = normalised("NFC", INVISIBLE.sub("", text))
    return " ".join(text.split()).strip(_JOINERS_AND_SPACE)


def is_tidy(text: str) -> bool:
    """Says whether `tidy` would surely change nothing. It is quick on any length of text."""
    is_well_spaced = "  " not in text and not text.startswith(" ") and not text.endswith(" ")
    return is_well_spaced and text.isprintable() and unicodedata.is_normalized("NFC", text)


def identity(name: str) -> str:
    """Returns the key by which two names are the same: NFC, case-folded, with single spaces."""
    return " ".join((name if name.isascii() else normalised("NFC", name)).casefold().split())


def fingerprint(name: str) -> int:
    """Hashes a name to a number, for where there is no room for it, as in a button's id."""
    return int.from_bytes(sha256(identity(name).encode()).digest()[:6])
