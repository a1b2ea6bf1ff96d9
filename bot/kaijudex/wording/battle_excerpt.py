"""A battle of any size, cut down to what one chat message can carry.

What these functions return is small or plain bytes, so it is cheap to pass between processes.
"""

from dataclasses import dataclass

from kaijudex.formats.battle_file import read_battle
from kaijudex.formats.battle_record import BattleRecord, replay, run_and_record, unpack
from kaijudex.rules.battle import GUARDIANS, BattleResult
from kaijudex.wording.reports import battle_report

NAMES_SHOWN = 12
WIDTH_SHOWN = 36


@dataclass(frozen=True)
class Excerpt:
    defeats: dict[str, tuple[list[str], int]]
    """For each guardian of a won battle: the first it defeated, and how many in all."""
    files: dict[str, bytes]
    notes: tuple[str, ...] = ()


def excerpt_upload(data: bytes) -> tuple[BattleRecord, Excerpt]:
    arrivals = read_battle(data)
    result, record = run_and_record(arrivals.names)
    return record, _excerpt(result, {}, arrivals.notes)


def excerpt_stored(packed: bytes) -> Excerpt:
    arrivals = unpack(packed)
    return _excerpt(replay(arrivals), {"arrivals.txt": arrivals}, ())


def _excerpt(result: BattleResult, files: dict[str, bytes], notes: tuple[str, ...]) -> Excerpt:
    if result.first_in_line is not None:
        return Excerpt({}, files, notes)
    lists = (result.godzilla, result.mothra)
    if any(len(names) > NAMES_SHOWN or any(len(n) > WIDTH_SHOWN for n in names) for names in lists):
        files = {"report.txt": f"{battle_report(result)}\n".encode(), **files}
    defeats = {
        guardian: (names[:NAMES_SHOWN], len(names))
        for guardian, names in zip(GUARDIANS, lists, strict=True)
    }
    return Excerpt(defeats, files, notes)
