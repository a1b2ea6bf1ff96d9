"""How a name is kept, when two names are the same, and how a typed name finds a stored one."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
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


# Only these marks are accents. Others, such as the one that turns カ into ガ, make a new letter.
# The variation selectors go with them: Discord adds one to ♀ to make it an emoji.
_ACCENTS = re.compile("[\u0300-\u036f\ufe00-\ufe0f]")
_APOSTROPHES = "`ʼʻ"
_TO_KATAKANA = {code: code + ord("ァ") - ord("ぁ") for code in range(ord("ぁ"), ord("ゖ") + 1)}
# The share of the letters that must be right: in a whole name, and in the start of one.
_NEAR_ENOUGH = 0.66
_NEAR_ENOUGH_START = 0.75
_SHORTEST_MISSPELT_START = 4
_MAX_DETAILS = 20

DETAIL_SEPARATOR = " · "


def loose(name: str) -> str:
    """Returns the name with case, accents, spaces and punctuation set aside."""
    if name.isascii() and (joined := name.replace(" ", "")).isalnum():
        return joined.lower()
    letters = _ACCENTS.sub("", normalised("NFKD", name).casefold())
    return "".join(
        letter
        for letter in letters
        if unicodedata.category(letter)[0] not in "PZC" and letter not in _APOSTROPHES
    )


def lookup_key(name: str) -> str:
    """Does as `loose`, and makes hiragana and katakana alike too, and œ and oe."""
    key = loose(name)
    return key if key.isascii() else key.translate(_TO_KATAKANA).replace("œ", "oe")


def readings(typed: str) -> Iterator[str]:
    """Yields the text, then less each detail at its end: `Tornado · 4 damage`, then `Tornado`.

    Discord's apps sometimes send an autocomplete choice's label in place of its value.
    """
    parts = typed.split(DETAIL_SEPARATOR, _MAX_DETAILS)
    return (DETAIL_SEPARATOR.join(parts[:count]) for count in range(len(parts), 0, -1))


class NameIndex:
    """Finds names of one kind from what people type."""

    def __init__(self, names: Iterable[str], translate: Callable[[str], str] = str) -> None:
        """Indexes the names. With `translate`, each is also found by its translation."""
        self._translate = translate
        self._by_identity = {identity(name): name for name in names}

    @cached_property
    def _by_key(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for name in self._by_identity.values():
            spellings = dict.fromkeys([name, self._translate(name)])
            for key in dict.fromkeys(lookup_key(spelling) or name for spelling in spellings):
                groups.setdefault(key, []).append(name)
        return groups

    def __contains__(self, name: str) -> bool:
        return identity(name) in self._by_identity

    def get(self, name: str) -> str | None:
        """Returns the stored spelling of this very name."""
        return self._by_identity.get(identity(name))

    def matches(self, typed: str) -> list[str]:
        """Returns the very name if there is one, and otherwise all that are loosely the same."""
        for reading in readings(typed):
            if name := self.get(reading):
                return [name]
            if found := self._by_key.get(lookup_key(reading)):
                return found
        return []

    def suggest(self, typed: str, limit: int) -> list[str]:
        """Lists names that start with the text, then those that contain it, then near misses."""
        typed = typed[:MAX_NAME_LENGTH]
        wanted = lookup_key(typed)
        keys = [key for key in self._by_key if wanted in key]
        keys.sort(key=lambda key: (key != wanted, not key.startswith(wanted)))
        if len(keys) < limit:
            keys += _near_misses(wanted, list(self._by_key), limit)
            keys += [word for word in map(lookup_key, typed.split()) if word in self._by_key]
        names = (name for key in keys[: 2 * limit] for name in self._by_key[key])
        return list(dict.fromkeys(names))[:limit]


def _near_misses(wanted: str, keys: list[str], limit: int) -> list[str]:
    """Finds the keys that the text misspells, or whose start it does. Only the nearest count."""
    from rapidfuzz import distance, process  # Imported late: most commands never suggest.

    nearest = partial(process.extract, wanted, scorer=distance.OSA.normalized_similarity)
    found = nearest(keys, limit=limit, score_cutoff=_NEAR_ENOUGH)
    if len(wanted) >= _SHORTEST_MISSPELT_START:
        starts = [key[: len(wanted)] for key in keys]
        found += nearest(starts, limit=limit, score_cutoff=_NEAR_ENOUGH_START)
    found.sort(key=lambda match: -match[1])
    return [keys[index] for _, score, index in found if score >= found[0][1] - 0.1]
