"""A battle as history keeps it: a summary, the packed arrivals and the commonest casualties."""

import zlib
from collections import Counter
from dataclasses import dataclass

from kaijudex.errors import Refusal
from kaijudex.rules.battle import BattleResult, simulate_battle
from kaijudex.rules.names import identity

MAX_TALLIES = 100
_SPELLINGS_MERGED = 10 * MAX_TALLIES
# The first byte of packed arrivals names their format. 1: zlib over UTF-8, one name a line.
_FORMAT = b"\x01"


@dataclass(frozen=True)
class BattleRecord:
    arrivals: int
    defeated: int
    first_in_line: str | None
    packed: bytes
    tallies: list[tuple[str, int]]


def run_and_record(names: list[str]) -> tuple[BattleResult, BattleRecord]:
    result = simulate_battle(names)
    return result, BattleRecord(
        arrivals=len(names),
        defeated=len(result.godzilla) + len(result.mothra),
        first_in_line=result.first_in_line,
        packed=_FORMAT + zlib.compress("\n".join(names).encode(), 1),
        tallies=_tally(result),
    )


def unpack(packed: bytes) -> bytes:
    """A stored battle's arrivals, as a battle file."""
    if not packed.startswith(_FORMAT):
        raise Refusal("A newer Kaijudex stored this battle. Ask the host to upgrade.")
    return zlib.decompress(packed[len(_FORMAT) :]) + b"\n"


def replay(arrivals: bytes) -> BattleResult:
    """The whole result of what `unpack` returned."""
    return simulate_battle(arrivals.decode().split("\n"))


def _tally(result: BattleResult) -> list[tuple[str, int]]:
    spellings = Counter(result.godzilla)
    spellings.update(result.mothra)
    shown: dict[str, str] = {}
    tallies: Counter[str] = Counter()
    for name, defeats in spellings.most_common(_SPELLINGS_MERGED):
        tallies[shown.setdefault(identity(name), name)] += defeats
    return tallies.most_common(MAX_TALLIES)
