"""A server's history: its battles, invasions and fights, which share one sequence of numbers."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from kaijudex.rules.battle import Winner
from kaijudex.rules.fight_result import FightResult


class Kind(StrEnum):
    """What a list of history can be narrowed to."""

    BATTLES = "battles"
    INVASIONS = "invasions"
    FIGHTS = "fights"


@dataclass(frozen=True)
class InvasionSummary:
    continent: str
    is_daily: bool
    is_retreat: bool
    defenders: int
    """How many members struck."""
    damage: int
    damage_by_member: tuple[tuple[int | None, int], ...] = ()
    """Most first. A list of history leaves it out."""


@dataclass(frozen=True)
class BattleSummary:
    """A stored battle. An invasion is one too: its line, then a guardian for each that fell."""

    number: int
    kind: str
    user_id: int | None
    fought_at: datetime
    arrivals: int
    defeated: int
    first_in_line: str | None
    invasion: InvasionSummary | None = None
    notes: tuple[str, ...] = ()
    """How its file was read. A list of history leaves them out."""

    @property
    def winner(self) -> Winner:
        return Winner.given(self.first_in_line)

    @property
    def author_id(self) -> int | None:
        return self.user_id

    @property
    def invaders(self) -> int:
        """The size of an invasion's line."""
        return self.arrivals - self.defeated


Entry = BattleSummary | FightResult


@dataclass(frozen=True)
class Page:
    entries: list[Entry]
    """Newest first."""
    has_newer: bool
    has_older: bool


@dataclass(frozen=True)
class Stats:
    battles: int
    space_monsters_won: int
    arrivals: int
    defeated: int
    fights: int
    most_defeated: dict[str, int]

    @property
    def guardians_won(self) -> int:
        return self.battles - self.space_monsters_won
