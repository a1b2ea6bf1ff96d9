"""A battle as history keeps it: a summary, the packed arrivals and the commonest casualties."""

import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain

from kaijudex.errors import Refusal
from kaijudex.formats.battle_file import Arrivals
from kaijudex.language import _
from kaijudex.rules.battle import BattleResult
from kaijudex.rules.battle_timeline import Outline, outline_battle
from kaijudex.rules.names import identity

MAX_TALLIES = 100
_SPELLINGS_MERGED = 10 * MAX_TALLIES
_USUAL_NAME_BYTES = 10
_WORTH_A_THREAD = 1_000_000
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
    if len(arrivals.text) < _WORTH_A_THREAD:
        packed, (result, outline) = _pack(arrivals.text), outline_battle(arrivals.names)
    else:
        with ThreadPoolExecutor(1) as pool:  # zlib lets go of Python's lock, so both run at once.
            packing = pool.submit(_pack, arrivals.text)
            result, outline = outline_battle(arrivals.names)
        packed = packing.result()
    record = BattleRecord(
        arrivals=len(arrivals.names),
        defeated=len(result.godzilla) + len(result.mothra),
        first_in_line=result.first_in_line,
        packed=packed,
        tallies=_tally(result),
        notes=arrivals.notes,
    )
    return result, outline, record


def run_and_record(names: list[str]) -> tuple[BattleResult, BattleRecord]:
    """For names that came from no file."""
    result, _, record = fight_and_record(Arrivals(names, (), "\n".join(names)))
    return result, record


def unpack(packed: bytes) -> bytes:
    """A stored battle's arrivals, one a line."""
    if not packed.startswith(_FORMAT):
        raise Refusal(_("A newer Kaijudex stored this battle. Ask the host to upgrade."))
    return zlib.decompress(packed[len(_FORMAT) :]) + b"\n"


def stored_names(packed: bytes) -> list[str]:
    return unpack(packed).decode().split("\n")[:-1]


def usual_size(arrivals: int) -> int:
    """About how many bytes so many arrivals unpack to."""
    return arrivals * _USUAL_NAME_BYTES


def _pack(text: str) -> bytes:
    return _FORMAT + zlib.compress(text.encode(), 1)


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
