"""Going through a million lines quickly. A long battle often repeats a few names."""

from collections.abc import Callable
from functools import lru_cache

from kaijudex.errors import FileRefused
from kaijudex.formats.limits import BATTLE_FILE, MAX_BATTLE_NAMES

LINES_TO_JUDGE_BY = 200
MAX_TITLES = 4
# A set this small stays in the processor's cache, and fills three times as fast as one large set.
_LINES_IN_A_SET = 8192


def distinct(lines: list[str]) -> list[str]:
    """Every line at least once, in no order, with most repeats left out."""
    kept: list[str] = []
    for start in range(0, len(lines), _LINES_IN_A_SET):
        kept += set(lines[start : start + _LINES_IN_A_SET])
    return kept


def renamed(lines: list[str], name_in: Callable[[str], str]) -> list[str]:
    """The name in each line that has one."""
    return list(filter(None, map(lru_cache(_LINES_IN_A_SET)(name_in), lines)))


def too_many_names() -> FileRefused:
    return BATTLE_FILE.over_limit(f"{MAX_BATTLE_NAMES:,} names")
