"""Finds rare spellings that are probably typos of common ones, such as `0ceania`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from kaijudex.errors import FileRefused
from kaijudex.formats.pokedex.notes import quoted_list
from kaijudex.language import _
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.rules.name_search import loose
from kaijudex.rules.names import identity
from kaijudex.rules.safe_text import quoted

_DIGITS_AS_LETTERS = str.maketrans("0135", "oles")
_MIN_WORD_LENGTH = 4
_MAX_LOOKALIKES = 10
"""A name with more is one of a series. Only the commonest are compared with it."""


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
    """A fix is asked for by the typo, or else by what it should be."""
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
    """Given how often each spelling is used, the likely typos and what each should be."""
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
    """False where one character is how names in a series differ: Route 1, Zone B, Area II."""
    if keys[rare].translate(_DIGITS_AS_LETTERS) == keys[common] != keys[rare]:
        return len(common.split()[-1]) >= _MIN_WORD_LENGTH
    if re.findall(r"\d+", rare) != re.findall(r"\d+", common):
        return False
    if keys[rare] == keys[common]:
        return True
    changed_words = set(identity(common).split()) - set(identity(rare).split())
    return any(len(word) >= _MIN_WORD_LENGTH for word in changed_words)
