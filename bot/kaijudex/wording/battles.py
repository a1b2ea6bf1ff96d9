"""A battle in words, and cut down to what one message can carry.

An `Excerpt` is small, or plain bytes, so it is cheap to bring back from another process.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from kaijudex.formats.battle_file import Arrivals, read_battle, read_typed_battle, write_battle
from kaijudex.formats.battle_record import BattleRecord, fight_and_record, stored_names
from kaijudex.language import _, ngettext, pgettext
from kaijudex.rules import battles
from kaijudex.rules.battles import BattleResult, Frame, Outline, Step
from kaijudex.rules.invasion.line import SPACE_MONSTERS

NAMES_SHOWN = 12
WIDTH_SHOWN = 36


def headline(first_in_line: str | None) -> str:
    if first_in_line is None:
        return _("The space monsters were beaten!")
    return _("Oh no! The space monsters won thanks to {invader}", invader=first_in_line)


def invasion_headline(any_invader: str, first_in_line: str | None) -> str:
    """Says who won an invasion. Any one invader tells whether all were space monsters."""
    if any(any_invader == monster.name for monster in SPACE_MONSTERS):
        return headline(first_in_line)
    if first_in_line is None:
        return _("The invaders were beaten!")
    return _("Oh no! The invaders won thanks to {invader}", invader=first_in_line)


def arrivals_count(count: int) -> str:
    # Translators: an arrival is one name in a battle's list: a space monster or a guardian.
    return ngettext("{count} arrival", "{count} arrivals", count)


def defeated_count(count: int) -> str:
    # Translators: counts monsters.
    return ngettext("{count} defeated", "{count} defeated", count)


def defeats(result: BattleResult) -> dict[str, list[str]]:
    return dict(zip(battles.GUARDIANS, (result.godzilla, result.mothra), strict=True))


def full_report(result: BattleResult) -> str:
    """Gives the headline, and everyone whom each guardian defeated."""
    nobody = pgettext("was defeated", "nobody")
    lines = (
        _("{guardian} defeated: {names}", guardian=guardian, names=", ".join(names) or nobody)
        for guardian, names in defeats(result).items()
    )
    return "\n".join([headline(result.first_in_line), *lines])


def battle_report(result: BattleResult) -> str:
    """Gives the classic report, in which a lost battle names only the first in line."""
    return headline(result.first_in_line) if result.first_in_line else full_report(result)


def what_happened(step: Step, name: Callable[[str], str] = str) -> str:
    if not (guardian := battles.guardian_named(step.arrival)):
        return _("{invader} joins the back of the line.", invader=name(step.arrival))
    if step.defeated is None:
        return _("{guardian} finds the line empty, and does nothing.", guardian=name(guardian))
    return _(
        "{guardian} defeats {invader}, the first in line.",
        guardian=name(guardian),
        invader=name(step.defeated),
    )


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
    files = {"arrivals.txt": write_battle(stored_names(packed))}
    return _excerpt(*battles.outline_battle(stored_names(packed)), files)


def stored_frames(packed: bytes, skipped: int, most: int) -> list[Frame]:
    return list(islice(battles.frames(stored_names(packed), skipped), most))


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
