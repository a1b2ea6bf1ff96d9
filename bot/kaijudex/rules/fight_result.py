"""A spar or a challenge, as history keeps it."""

from dataclasses import dataclass
from datetime import datetime

from kaijudex.rules.fight import Bout


@dataclass(frozen=True)
class Side:
    """One of the two monsters, as it was when it fought."""

    user_id: int | None
    """None for a wild monster, and for a member who deleted their data."""
    monster: str
    types: tuple[str, ...]

    @property
    def type(self) -> str:
        return self.types[0]


@dataclass(frozen=True)
class FightResult:
    number: int
    fought_at: datetime
    is_spar: bool
    sides: tuple[Side, Side]
    """The challenger, then the opponent."""
    bout: Bout

    @property
    def author_id(self) -> int | None:
        return self.sides[0].user_id

    @property
    def sides_winner_first(self) -> tuple[Side, Side]:
        """After a draw, the challenger is first."""
        challenger, opponent = self.sides
        return (opponent, challenger) if self.bout.winner == 1 else self.sides

    def is_wild(self, side: Side) -> bool:
        return self.is_spar and side is self.sides[1]
