"""A member's monster as it is stored, what it may be called, and what it wins."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from kaijudex.errors import Refusal
from kaijudex.rules.growth import evolution_level, level_of
from kaijudex.rules.monster import BASE_DAMAGE, WAIT, Monster
from kaijudex.rules.names import identity, tidy
from kaijudex.rules.safe_text import quoted
from kaijudex.rules.species import Look, capitalised, types_of

MAX_MONSTERS = 200
"""In one member's roster."""
MAX_MONSTER_NAME_LENGTH = 32
STARTER_NAME = "Minilla"

_NUMBER_AT_THE_END = re.compile(r" \d+$")


class Entry(NamedTuple):
    """What the server's Pokédex says today about a monster's species, if it lists it."""

    shown_as: str | None = None
    family: str | None = None
    stage: int = 0
    picture: str | None = None
    evolves: bool = False


@dataclass(frozen=True)
class OwnedMonster:
    """A monster in a member's roster. Its name is its species' until the member gives it one."""

    id: int
    name: str
    type: str
    second_type: str | None
    species: str | None
    max_hp: int
    exp: int
    is_active: bool
    attacks: Mapping[str, int]
    entry: Entry = field(default_factory=Entry)

    @property
    def types(self) -> tuple[str, ...]:
        return types_of(self.type, self.second_type)

    @property
    def level(self) -> int:
        return level_of(self.exp)

    @property
    def evolves_at(self) -> int | None:
        """The level, or None if its species does not evolve."""
        return evolution_level(self.entry.stage) if self.entry.evolves else None

    @property
    def can_evolve(self) -> bool:
        return self.evolves_at is not None and self.level >= self.evolves_at

    @property
    def knows_only_wait(self) -> bool:
        return self.attacks.keys() == {WAIT}

    @property
    def earned_damage(self) -> dict[str, int]:
        """What a dragon's growth has added, for each attack that has grown."""
        return {
            attack: damage - BASE_DAMAGE[attack]
            for attack, damage in self.attacks.items()
            if damage > BASE_DAMAGE[attack]
        }

    @property
    def shown_species(self) -> str | None:
        return self.species and (self.entry.shown_as or capitalised(self.species))

    @property
    def shown_name(self) -> str:
        """`Weedle 2` for `weedle 2`. A name that the member gave stays as they wrote it."""
        if (suffix := self._suffix) is None or self.shown_species is None:
            return self.name
        return _with_suffix(self.shown_species, suffix)

    @property
    def has_given_name(self) -> bool:
        return self._suffix is None

    @property
    def look(self) -> Look:
        name = self.shown_species or self.name
        family = self.entry.family or self.species or self.name
        return Look(name, self.types, family, self.entry.stage, self.entry.picture)

    @property
    def _suffix(self) -> str | None:
        """What follows the species in a default name, such as ` 2`. None for a given name."""
        if self.species is None:
            return None
        suffixes = ("", *_NUMBER_AT_THE_END.findall(self.name))
        return next((s for s in suffixes if _with_suffix(self.species, s) == self.name), None)

    def name_as(
        self, species: str, others: Iterable["OwnedMonster"], shown_as: str | None = None
    ) -> str:
        """Its name once it is of that species."""
        return self.name if self.has_given_name else default_name(species, others, shown_as)

    def growth_lost(self, attacks: Collection[str]) -> dict[str, int]:
        """The damage that a dragon has earned and would lose by knowing just these attacks."""
        return {
            known: earned for known, earned in self.earned_damage.items() if known not in attacks
        }

    def is_repeat_of(self, other: "OwnedMonster") -> bool:
        """Whether the other is of this one's species, or further along in its family."""
        if other.id == self.id or self.species is None or other.species is None:
            return False
        is_evolved = (
            other.entry.family == self.entry.family and other.entry.stage > self.entry.stage
        )
        return is_evolved or identity(other.species) == identity(self.species)

    def as_monster(self) -> Monster:
        """A copy for the rules to work on. Stored monsters are always at full health."""
        monster = Monster(self.name, self.max_hp, self.type)
        monster.exp, monster.attacks = self.exp, dict(self.attacks)
        return monster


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

    @property
    def grew(self) -> bool:
        """Whether a dragon gained damage, or a ghost HP."""
        before, after = self.before, self.monster
        return (after.max_hp, after.attacks) != (before.max_hp, before.attacks)


def checked_name(typed: str, others: Iterable[OwnedMonster]) -> str:
    """The name to store for what a member typed, or a refusal."""
    name = tidy(typed)
    if not 1 <= len(name) <= MAX_MONSTER_NAME_LENGTH:
        raise Refusal(f"A name takes 1 to {MAX_MONSTER_NAME_LENGTH} characters. Choose another.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise Refusal("That name holds a character that cannot be shown. Choose another.")
    if identity(name) in _taken(others):
        raise Refusal(f"The roster already has a monster called {quoted(name)}. Choose another.")
    return name


def default_name(wanted: str, others: Iterable[OwnedMonster], shown_as: str | None = None) -> str:
    """The name, cut to fit, with a number after it if another monster has it or is shown alike."""
    taken = _taken(others)

    def is_free(suffix: str) -> bool:
        forms = (wanted, shown_as or wanted)
        return taken.isdisjoint(identity(_with_suffix(form, suffix)) for form in forms)

    suffixes = (f" {number}" if number > 1 else "" for number in count(1))
    return _with_suffix(wanted, next(filter(is_free, suffixes)))


def _taken(monsters: Iterable[OwnedMonster]) -> set[str]:
    return {identity(name) for monster in monsters for name in (monster.name, monster.shown_name)}


def _with_suffix(name: str, suffix: str) -> str:
    return name[: MAX_MONSTER_NAME_LENGTH - len(suffix)].rstrip() + suffix
