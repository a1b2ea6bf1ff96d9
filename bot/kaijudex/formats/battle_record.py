"""A battle as history keeps it: a summary, the packed arrivals and the commonest casualties."""

import zlib
from collections import Counter
from dataclasses import dataclass
from itertools import chain

from kaijudex.errors import Refusal
from kaijudex.formats.battle_file import Arrivals
from kaijudex.rules.battle import BattleResult, simulate_battle
from kaijudex.rules.names import identity

MAX_TALLIES = 100
_SPELLINGS_MERGED = 10 * MAX_TALLIES
_USUAL_NAME_BYTES = 10
# The first byte of packed arrivals names their format. 1: zlib over UTF-8, one name a line.
_FORMAT = b"\x01"


@dataclass(frozen=True)
class BattleRecord:
    arrivals: int
    defeated: int
    first_in_line: str | None
    packed: bytes
    tallies: list[tuple[str, int]]
    notes: tuple[str, ...]
    """How its file was read, a line each."""


def record_of(arrivals: Arrivals, result: BattleResult) -> BattleRecord:
    return BattleRecord(
        arrivals=len(arrivals.names),
        defeated=len(result.godzilla) + len(result.mothra),
        first_in_line=result.first_in_line,
        packed=_FORMAT + zlib.compress(arrivals.text.encode(), 1),
        tallies=_tally(result),
        notes=arrivals.notes,
    )


def run_and_record(names: list[str]) -> tuple[BattleResult, BattleRecord]:
    result = simulate_battle(names)
    return result, record_of(Arrivals(names, (), "\n".join(names)), result)


def unpack(packed: bytes) -> bytes:
    """A stored battle's arrivals, one a line."""
    if not packed.startswith(_FORMAT):
        raise Refusal("A newer Kaijudex stored this battle. Ask the host to upgrade.")
    return zlib.decompress(packed[len(_FORMAT) :]) + b"\n"


def stored_names(packed: bytes) -> list[str]:
    return unpack(packed).decode().split("\n")[:-1]


def usual_size(arrivals: int) -> int:
    """About how many bytes so many arrivals unpack to."""
    return arrivals * _USUAL_NAME_BYTES


def _tally(result: BattleResult) -> list[tuple[str, int]]:
    lists = [result.godzilla, result.mothra]
    # If no name repeats, all tie. A set tells that in a third of the time that counting takes.
    if _all_differ(firsts := [names[:MAX_TALLIES] for names in lists]) and _all_differ(lists):
        lists = firsts
    spellings = Counter(chain(*lists))
    shown: dict[str, str] = {}
    tallies: Counter[str] = Counter()
    for name, defeats in spellings.most_common(_SPELLINGS_MERGED):
        tallies[shown.setdefault(identity(name), name)] += defeats
    return tallies.most_common(MAX_TALLIES)


def _all_differ(lists: list[list[str]]) -> bool:
    return len(set(chain(*lists))) == sum(map(len, lists))
