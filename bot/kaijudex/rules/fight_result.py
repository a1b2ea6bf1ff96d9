"""A spar or a challenge, as history keeps it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from kaijudex.rules.fight import Bout
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.rules.species import Look, capitalised


@dataclass(frozen=True)
class Side:
    """One of the two monsters, as it was when it fought."""

    user_id: int | None
    """None for a wild monster, and for a member who deleted their data."""
    monster: str
    types: tuple[str, ...]
    level: int | None = None
    """None in a fight from before there were levels."""
    monster_id: int | None = None
    species_look: Look | None = None
    """None for a monster with no species, whose portrait comes from its name."""
    attacks: Mapping[str, int] = field(default_factory=dict, compare=False)
    """History keeps only the blows, so a stored fight has none."""

    @classmethod
    def of(cls, user_id: int, own: OwnedMonster) -> "Side":
        look = own.look._replace(picture=None) if own.species else None
        return cls(user_id, own.shown_name, own.types, own.level, own.id, look, own.attacks)

    @property
    def type(self) -> str:
        return self.types[0]

    @property
    def shown_name(self) -> str:
        """Fights from before there were levels hold species' names in lower case."""
        return self.monster if self.level else capitalised(self.monster)

    @property
    def look(self) -> Look:
        return self.species_look or Look(self.monster, self.types, self.monster)


@dataclass(frozen=True)
class FightResult:
    """An entry of history."""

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
