"""A member's monster as it is stored, and how it grows."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass, field
from enum import IntFlag, auto

from kaijudex.errors import NextStep, Refusal
from kaijudex.language import _, lazy
from kaijudex.rules.elements import PlaysAs, Type, types_in_world
from kaijudex.rules.monster import MAX_ATTACKS, WAIT, Monster
from kaijudex.rules.monster_names import Named
from kaijudex.rules.names import identity
from kaijudex.rules.species import Look

MAX_MONSTERS = 200
"""In one member's roster."""
EXP_PER_LEVEL = 10
FIRST_EVOLUTION_LEVEL = 5
LATER_EVOLUTION_LEVEL = 10
STAR_LEVELS = (5, 10, 20)
"""At each, a monster gains a star."""


def exp_at_level(level: int) -> int:
    return (level - 1) * EXP_PER_LEVEL


def stars_at(level: int, species_stars: int) -> int:
    return species_stars + sum(level >= gained_at for gained_at in STAR_LEVELS)


@dataclass(frozen=True)
class OwnedMonster(Named):
    """A monster in a member's roster."""

    type: str
    max_hp: int
    exp: int
    is_active: bool
    attacks: Mapping[str, int]
    second_type: str | None = None
    is_shiny: bool = False
    species_look: Look | None = None
    """As the server's Pokédex has it today, if that lists its species."""
    species_stars: int = 1
    evolved_stars: int = 0
    """The fewest of any species that it evolves into, or 0 if there is none."""
    plays_as: PlaysAs = field(default_factory=dict)
    """What the own types of its server's world play as."""

    @property
    def types(self) -> tuple[Type, ...]:
        return types_in_world(self.type, self.second_type, self.plays_as)

    @property
    def level(self) -> int:
        return 1 + self.exp // EXP_PER_LEVEL

    @property
    def stars(self) -> int:
        return stars_at(self.level, self.species_stars)

    @property
    def next_star_at(self) -> int | None:
        """The level that brings its next star, if any does. Evolutions come at such levels too."""
        return next((level for level in STAR_LEVELS if level > self.level), None)

    @property
    def exp_to_next_star(self) -> int:
        """0 once no level brings another."""
        return exp_at_level(self.next_star_at) - self.exp if self.next_star_at else 0

    @property
    def evolves_at(self) -> int | None:
        """The level at which it can evolve, or None if its species does not."""
        if not self.evolved_stars:
            return None
        return LATER_EVOLUTION_LEVEL if self.look.stage else FIRST_EVOLUTION_LEVEL

    @property
    def can_evolve(self) -> bool:
        return self.evolves_at is not None and self.level >= self.evolves_at

    @property
    def knows_only_wait(self) -> bool:
        return self.attacks.keys() == {WAIT}

    @property
    def empty_slots(self) -> int:
        """How many of its slots waste a turn: those that are empty or hold Wait."""
        return MAX_ATTACKS - len(self.attacks.keys() - {WAIT})

    @property
    def look(self) -> Look:
        family = self.species or self.name
        look = self.species_look or Look(self.name, self.types, family)
        name = self.shown_species or self.name
        return look._replace(name=name, types=self.types, is_shiny=self.is_shiny)

    def is_repeat_of(self, other: "OwnedMonster") -> bool:
        """Says whether the other has this one's species or a later one. A shiny is no repeat."""
        if self.is_shiny or other.id == self.id or self.species is None or other.species is None:
            return False
        is_evolved = other.look.family == self.look.family and other.look.stage > self.look.stage
        return is_evolved or identity(other.species) == identity(self.species)

    def as_monster(self) -> Monster:
        """Makes a copy that can learn and forget by the rules of `Monster`."""
        monster = Monster(self.name)
        monster.attacks = dict(self.attacks)
        return monster


def nearest_to_a_star(roster: Sequence[OwnedMonster]) -> OwnedMonster | None:
    """Picks the one that needs least exp. Among equals, the active one, or one that will evolve."""
    return min(
        (monster for monster in roster if monster.next_star_at),
        key=lambda m: (m.exp_to_next_star, not m.is_active, m.evolves_at != m.next_star_at),
        default=None,
    )


def trainee(roster: Sequence[OwnedMonster]) -> OwnedMonster | None:
    """Picks whom to train: the active monster, unless only others can still gain by it."""
    active = next((monster for monster in roster if monster.is_active), None)
    return active if active and active.next_star_at else nearest_to_a_star(roster) or active


@dataclass(frozen=True)
class Reward:
    """A monster before and after it was given exp."""

    user_id: int
    before: OwnedMonster
    monster: OwnedMonster

    @property
    def exp(self) -> int:
        return self.monster.exp - self.before.exp

    @property
    def levelled_up(self) -> bool:
        return self.monster.level > self.before.level


@dataclass(frozen=True)
class Lesson:
    """One attack learned or forgotten."""

    monster: OwnedMonster
    learned: str | None
    dropped: str | None
    is_new_starter: bool = False


class Loss(IntFlag):
    """What a member loses along with a monster that they release."""

    EXP = auto()
    OFFER = auto()
    CHALLENGE = auto()


def require_roster_space(roster: Sized) -> None:
    if len(roster) >= MAX_MONSTERS:
        raise Refusal(
            _("You have the limit of {limit} monsters.", limit=MAX_MONSTERS),
            NextStep(lazy("Make room with {command}."), "monster release"),
        )
