"""A battle of any size, cut down to what one chat message can carry.

What these functions return is small or plain bytes, so it is cheap to pass between processes.
"""

from dataclasses import dataclass
from itertools import islice

from kaijudex.formats.battle_file import Arrivals, read_battle, read_typed_battle, write_battle
from kaijudex.formats.battle_record import BattleRecord, fight_and_record, stored_names
from kaijudex.rules.battle import BattleResult
from kaijudex.rules.battle_timeline import Frame, Outline, frames, outline_battle
from kaijudex.wording.battles import defeats, full_report

NAMES_SHOWN = 12
WIDTH_SHOWN = 36


@dataclass(frozen=True)
class Excerpt:
    """As much of a battle as one message shows, and the files that hold the rest."""

    defeats: dict[str, tuple[list[str], int]]
    """For each guardian: the first that it defeated, and how many in all."""
    waiting: int
    outline: Outline
    files: dict[str, bytes]


def excerpt_upload(data: bytes, encoding: str | None = None) -> tuple[BattleRecord, Excerpt]:
    return _fight(read_battle(data, encoding))


def excerpt_typed(data: bytes) -> tuple[BattleRecord, Excerpt]:
    return _fight(read_typed_battle(data))


def excerpt_stored(packed: bytes) -> Excerpt:
    names = stored_names(packed)
    return _excerpt(*outline_battle(names), {"arrivals.txt": write_battle(names)})


def stored_frames(packed: bytes, skipped: int, most: int) -> list[Frame]:
    return list(islice(frames(stored_names(packed), skipped), most))


def _fight(arrivals: Arrivals) -> tuple[BattleRecord, Excerpt]:
    result, outline, record = fight_and_record(arrivals)
    return record, _excerpt(result, outline, {})


def _excerpt(result: BattleResult, outline: Outline, files: dict[str, bytes]) -> Excerpt:
    lists = defeats(result)
    if any(map(_is_cut, lists.values())):
        files = {"report.txt": f"{full_report(result)}\n".encode(), **files}
    firsts = {guardian: (names[:NAMES_SHOWN], len(names)) for guardian, names in lists.items()}
    return Excerpt(firsts, len(result.waiting), outline, files)


def _is_cut(names: list[str]) -> bool:
    return len(names) > NAMES_SHOWN or any(len(name) > WIDTH_SHOWN for name in names)
