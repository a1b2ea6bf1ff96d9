"""A spar or a challenge, as history keeps it."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from kaijudex.rules.fight import Bout
from kaijudex.rules.species import Look, capitalised


class SpeciesLook(NamedTuple):
    """What a portrait needs to know of a species. It holds nothing that a member wrote."""

    species: str
    family: str
    stage: int

    @classmethod
    def of(cls, look: Look) -> "SpeciesLook":
        return cls(look.name, look.family, look.stage)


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
    species_look: SpeciesLook | None = None

    @property
    def type(self) -> str:
        return self.types[0]

    @property
    def shown_name(self) -> str:
        """Fights from before there were levels hold species' names in lower case."""
        return self.monster if self.level else capitalised(self.monster)

    @property
    def look(self) -> Look:
        species, family, stage = self.species_look or (self.monster, self.monster, 0)
        return Look(species, self.types, family, stage)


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
