"""Going through a million lines quickly. A long battle often repeats a few names."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from kaijudex.errors import FileRefused
from kaijudex.formats.limits import MAX_BATTLE_NAMES, over_limit
from kaijudex.language import _

LINES_TO_JUDGE_BY = 200
MAX_TITLES = 4
# A set this small stays in the processor's cache, and fills three times as fast as one large set.
_LINES_IN_A_SET = 8192


class Survey(NamedTuple):
    """What can be told of many lines without a Python step for each."""

    text: str
    """Every line at least once, in no order, with most repeats left out."""
    longest: int


def survey(lines: list[str]) -> Survey:
    texts, longest = [], 0
    for start in range(0, len(lines), _LINES_IN_A_SET):
        different = set(lines[start : start + _LINES_IN_A_SET])
        texts.append("\n".join(different))
        longest = max(longest, max(map(len, different)))
    return Survey("\n".join(texts), longest)


def renamed(lines: list[str], name_in: Callable[[str], str]) -> list[str]:
    """The name in each line that has one."""
    return list(filter(None, map(lru_cache(_LINES_IN_A_SET)(name_in), lines)))


def too_many_names() -> FileRefused:
    return over_limit(
        _("That file is over the limit of {limit} names for a battle file.", limit=MAX_BATTLE_NAMES)
    )
