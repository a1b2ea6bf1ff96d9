"""A server's history: its battles, invasions and fights, which share one sequence of numbers."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from kaijudex.rules.battles import Winner
from kaijudex.rules.fights import FightResult


class EntryKind(StrEnum):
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


HistoryEntry = BattleSummary | FightResult


@dataclass(frozen=True)
class HistoryPage:
    entries: list[HistoryEntry]
    """Newest first."""
    has_newer: bool
    has_older: bool


class Wins(NamedTuple):
    """How many battles, or invasions, each side won."""

    guardians: int = 0
    space_monsters: int = 0


@dataclass(frozen=True)
class Stats:
    battles: Wins
    invasions: Wins
    arrivals: int
    defeated: int
    fights: int
    most_defeated: tuple[tuple[str, int], ...]
    """Name and count. It is no dict, since the chart's cache needs a hashable key."""
