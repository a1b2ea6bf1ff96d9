"""How a typed name finds a stored one."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial

from kaijudex.rules.names import MAX_NAME_LENGTH, identity, normalised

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
