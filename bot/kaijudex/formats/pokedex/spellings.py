"""One spelling for each type and continent of a file, and the likely typos among them."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from kaijudex.errors import FileRefused
from kaijudex.formats.limits import over_limit
from kaijudex.formats.pokedex.sheet import quoted_list
from kaijudex.formats.words import rarity_named
from kaijudex.language import Message, _
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.rules.name_search import loose
from kaijudex.rules.names import identity
from kaijudex.rules.safe_text import quoted

_DIGITS_AS_LETTERS = str.maketrans("0135", "oles")
_MIN_WORD_LENGTH = 4
_MAX_LOOKALIKES = 10
"""How many of a name's near spellings are tried as its fix, commonest first."""

_JOINING_WORD = re.compile(" ?[/&+] ?| and ")


class Typo(NamedTuple):
    written: str
    fix: str

    def note(self, *, is_fixed: bool) -> str:
        # In many fonts `0ceania` looks just like its fix.
        digits = sorted(filter(str.isdigit, set(self.written) - set(self.fix)))
        written, fix = quoted(self.written), quoted(self.fix)
        if digits:
            written = _("{name} (with the digit {digit})", name=written, digit=digits[0])
        if is_fixed:
            return _("Changed {written} to {fix}.", written=written, fix=fix)
        return _("Kept {written} as written. Did you mean {fix}?", written=written, fix=fix)


def chosen_typos(offered: Sequence[Typo], names: Iterable[str]) -> list[Typo]:
    """Returns the offered typos that these names ask for, each by its spelling or by its fix."""
    chosen = []
    for name in names:
        key = identity(name)
        found = [typo for typo in offered if identity(typo.written) == key]
        found = found or [typo for typo in offered if identity(typo.fix) == key]
        if not found:
            typos = quoted_list([typo.written for typo in offered], 25)
            raise FileRefused(
                _(
                    "No fix is on offer for {name}. There is one for {typos}.",
                    name=quoted(name),
                    typos=typos,
                )
                if offered
                else _("No fix is on offer for {name}. I found no typos.", name=quoted(name))
            )
        chosen += found
    return chosen


def find_typos(uses: Mapping[str, int]) -> list[Typo]:
    """Finds the likely typos and their fixes, given how often each spelling is used."""
    from rapidfuzz import process  # Imported late, to keep `import kaijudex` quick.
    from rapidfuzz.distance import OSA

    commonest_first = sorted(uses, key=uses.__getitem__, reverse=True)
    keys = {name: loose(name) for name in commonest_first}
    typos: dict[str, str] = {}
    for rare in commonest_first:
        if identity(rare) in STANDARD_TYPES:
            continue
        near = process.extract_iter(keys[rare], keys, scorer=OSA.distance, score_cutoff=1)
        others = (name for *_score, name in near if name not in typos)
        for common in islice(others, _MAX_LOOKALIKES):
            if _is_rare(uses[rare], uses[common]) and _is_slip(rare, common, keys):
                typos[rare] = common
                break
    return [Typo(*pair) for pair in typos.items()]


def _is_rare(uses: int, other_uses: int) -> bool:
    return other_uses >= uses * (2 if uses <= 2 else 5)


def _is_slip(rare: str, common: str, keys: Mapping[str, str]) -> bool:
    """Says whether one is a typo of the other, and not its neighbour in a series such as Zone B."""
    if keys[rare].translate(_DIGITS_AS_LETTERS) == keys[common] != keys[rare]:
        return len(common.split()[-1]) >= _MIN_WORD_LENGTH
    if re.findall(r"\d+", rare) != re.findall(r"\d+", common):
        return False
    if keys[rare] == keys[common]:
        return True
    changed_words = set(identity(common).split()) - set(identity(rare).split())
    return any(len(word) >= _MIN_WORD_LENGTH for word in changed_words)


class Spellings:
    """The types, or the continents, of a file, and how often each is spelt each way."""

    def __init__(self, most: int, limit: Message) -> None:
        self._too_many = limit
        self._most = most
        self._uses: Counter[str] = Counter()
        self._groups: defaultdict[str, list[str]] = defaultdict(list)

    def count(self, spellings: Collection[str]) -> None:
        for spelling in spellings:
            if spelling not in self._uses:
                self._groups[identity(spelling)].append(spelling)
            self._uses[spelling] += 1
            if len(self._groups) > self._most:
                raise over_limit(self._too_many(limit=self._most))

    def typos(self) -> list[Typo]:
        return find_typos(
            {best: sum(map(self._uses.__getitem__, group)) for best, group in self._by_commonest()}
        )

    def settle(self, fixed: Iterable[Typo]) -> dict[str, str]:
        """Maps each spelling in the file to the one to store."""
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
