"""One spelling for each type and continent of a file."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from kaijudex.formats.limits import over_limit
from kaijudex.formats.pokedex.notes import quoted_list
from kaijudex.formats.pokedex.typos import Typo, find_typos
from kaijudex.formats.pokedex.words import rarity_named
from kaijudex.language import Message, _
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.rules.names import identity
from kaijudex.rules.safe_text import quoted

_JOINING_WORD = re.compile(" ?[/&+] ?| and ")


class Spellings:
    """The types, or the continents, of a file, and how often each is spelt each way."""

    def __init__(self, most: int, limit: Message) -> None:
        self._too_many = limit
        self._most = most
        self._uses: dict[str, int] = {}
        self._groups: defaultdict[str, list[str]] = defaultdict(list)

    def count(self, spellings: Collection[str]) -> None:
        for spelling in spellings:
            if spelling in self._uses:
                self._uses[spelling] += 1
                continue
            self._uses[spelling] = 1
            self._groups[identity(spelling)].append(spelling)
            if len(self._groups) > self._most:
                raise over_limit(self._too_many(limit=self._most))

    def typos(self) -> list[Typo]:
        return find_typos(
            {best: sum(map(self._uses.__getitem__, group)) for best, group in self._by_commonest()}
        )

    def settle(self, fixed: Iterable[Typo]) -> dict[str, str]:
        """For each spelling in the file, the one to store."""
        fixes = dict(fixed)
        return {one: fixes.get(best, best) for best, group in self._by_commonest() for one in group}

    def _by_commonest(self) -> list[tuple[str, list[str]]]:
        return [(max(group, key=self._uses.__getitem__), group) for group in self._groups.values()]


def oddities(continents: Mapping[str, str], types: Mapping[str, str]) -> Iterator[str]:
    """Notes on the types and continents that are probably something else."""
    by_identity = {identity(name): name for name in continents.values()}
    for name in by_identity.values():
        if _joins(name, by_identity):
            yield _(
                "Read {name} as one continent. To give several, put commas between them.",
                name=quoted(name),
            )
    type_keys = set(map(identity, types.values()))
    known = type_keys.union(STANDARD_TYPES)
    joined = [name for name in dict.fromkeys(types.values()) if _joins(name, known)]
    if joined:
        yield _(
            "Read as one type: {examples}. To give two, put a slash between them.",
            examples=quoted_list(joined, 3),
        )
    if rarities := [name for key, name in by_identity.items() if rarity_named(key)]:
        yield _(
            "Read as a continent, though it is a rarity: {names}.", names=quoted_list(rarities, 3)
        )
    if both := [name for key, name in by_identity.items() if key in type_keys]:
        yield _(
            "Read as a continent, though it is also a type: {names}.", names=quoted_list(both, 3)
        )


def _joins(name: str, known: Collection[str]) -> bool:
    parts = _JOINING_WORD.split(identity(name))
    return len(parts) > 1 and all(part in known for part in parts)
