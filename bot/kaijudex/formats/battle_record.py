"""A battle as history keeps it: a summary, the packed arrivals and the commonest casualties."""

import zlib
from collections import Counter
from dataclasses import dataclass
from itertools import chain

from kaijudex.errors import Refusal
from kaijudex.formats.battle_file import Arrivals
from kaijudex.language import _
from kaijudex.rules.battles import BattleResult, Outline, outline_battle
from kaijudex.rules.names import identity

MAX_TALLIES = 100
_SPELLINGS_MERGED = 10 * MAX_TALLIES
# The first byte of packed arrivals names their format. 1: zlib over UTF-8, one name a line.
_FORMAT = b"\x01"


@dataclass(frozen=True)
class BattleRecord:
    """A battle that has been fought, ready to store."""

    arrivals: int
    defeated: int
    first_in_line: str | None
    packed: bytes
    tallies: list[tuple[str, int]]
    notes: tuple[str, ...]
    """How its file was read, a line each."""


def fight_and_record(arrivals: Arrivals) -> tuple[BattleResult, Outline, BattleRecord]:
    result, outline = outline_battle(arrivals.names)
    record = BattleRecord(
        arrivals=len(arrivals.names),
        defeated=len(result.godzilla) + len(result.mothra),
        first_in_line=result.first_in_line,
        packed=_FORMAT + zlib.compress("\n".join(arrivals.names).encode(), 1),
        tallies=_tally(result),
        notes=arrivals.notes,
    )
    return result, outline, record


def run_and_record(names: list[str]) -> tuple[BattleResult, BattleRecord]:
    """Fights and records a battle whose names came from no file."""
    result, _, record = fight_and_record(Arrivals(names, ()))
    return result, record


def unpack(packed: bytes) -> bytes:
    """Returns a stored battle's arrivals, one a line."""
    if not packed.startswith(_FORMAT):
        raise Refusal(_("A newer Kaijudex stored this battle. Ask the host to upgrade."))
    return zlib.decompress(packed[len(_FORMAT) :]) + b"\n"


def stored_names(packed: bytes) -> list[str]:
    return unpack(packed).decode().split("\n")[:-1]


def unpacked_size(packed: bytes, most: int) -> int:
    """Returns how many bytes the arrivals unpack to, without counting past `most`."""
    if not packed.startswith(_FORMAT):
        return 0
    return len(zlib.decompressobj().decompress(packed[len(_FORMAT) :], most))


def _tally(result: BattleResult) -> list[tuple[str, int]]:
    spellings = Counter(chain(result.godzilla, result.mothra))
    shown: dict[str, str] = {}
    tallies: Counter[str] = Counter()
    for name, defeats in spellings.most_common(_SPELLINGS_MERGED):
        tallies[shown.setdefault(identity(name), name)] += defeats
    return tallies.most_common(MAX_TALLIES)
