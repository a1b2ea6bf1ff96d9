"""A member's monster as it is stored, and how it grows."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from itertools import count

from kaijudex.errors import NextStep, Refusal
from kaijudex.language import _, lazy
from kaijudex.rules.monster import MAX_ATTACKS, WAIT, Monster, gain_exp
from kaijudex.rules.name_search import NameIndex
from kaijudex.rules.names import identity, tidy
from kaijudex.rules.safe_text import quoted
from kaijudex.rules.species import Look, shown_name, types_of

EXP_PER_LEVEL = 10
FIRST_EVOLUTION_LEVEL = 5
LATER_EVOLUTION_LEVEL = 10
REPEAT_CATCH_EXP = 5
"""For giving up a repeat catch."""
GIVE_UPS_A_DAY = 3


def level_of(exp: int) -> int:
    return 1 + exp // EXP_PER_LEVEL


def exp_at_level(level: int) -> int:
    return (level - 1) * EXP_PER_LEVEL


def evolution_level(stage: int) -> int:
    """The level at which a species can evolve. A family's first species is at stage 0."""
    return LATER_EVOLUTION_LEVEL if stage else FIRST_EVOLUTION_LEVEL


MAX_MONSTERS = 200
"""In one member's roster."""
MAX_MONSTER_NAME_LENGTH = 32
STARTER_NAME = "Minilla"

_NUMBER_AT_THE_END = re.compile(r" \d+$")


@dataclass(frozen=True)
class OwnedMonster:
    """A monster in a member's roster. Its name is its species' until the member gives it one."""

    id: int
    name: str
    type: str
    max_hp: int
    exp: int
    is_active: bool
    attacks: Mapping[str, int]
    second_type: str | None = None
    species: str | None = None
    is_shiny: bool = False
    # What the server's Pokédex says today about its species, if it lists it:
    shown_as: str | None = None
    family: str | None = None
    stage: int = 0
    picture: str | None = None
    evolves: bool = False
    body: str | None = None
    colour: str | None = None
    art: str | None = None

    @property
    def types(self) -> tuple[str, ...]:
        return types_of(self.type, self.second_type)

    @property
    def level(self) -> int:
        return level_of(self.exp)

    @property
    def evolves_at(self) -> int | None:
        """The level, or None if its species does not evolve."""
        return evolution_level(self.stage) if self.evolves else None

    @property
    def can_evolve(self) -> bool:
        return self.evolves_at is not None and self.level >= self.evolves_at

    @property
    def knows_only_wait(self) -> bool:
        return self.attacks.keys() == {WAIT}

    @property
    def empty_slots(self) -> int:
        """A slot that holds Wait costs a turn too."""
        return MAX_ATTACKS - len(self.attacks.keys() - {WAIT})

    @property
    def shown_species(self) -> str | None:
        return self.species and shown_name(self.species, self.shown_as)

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
        family = self.family or self.species or self.name
        details = (self.picture, self.body, self.colour, self.art, self.is_shiny)
        return Look(name, self.types, family, self.stage, *details)

    @property
    def _suffix(self) -> str | None:
        """What follows the species in a default name, such as ` 2`. None for a given name."""
        if self.species is None:
            return None
        suffixes = ("", *_NUMBER_AT_THE_END.findall(self.name))
        return next((s for s in suffixes if _with_suffix(self.species, s) == self.name), None)

    def is_repeat_of(self, other: "OwnedMonster") -> bool:
        """Whether the other is of this one's species, or further along. A shiny is no repeat."""
        if self.is_shiny or other.id == self.id or self.species is None or other.species is None:
            return False
        is_evolved = other.family == self.family and other.stage > self.stage
        return is_evolved or identity(other.species) == identity(self.species)

    def after_gaining(self, exp: int) -> "OwnedMonster":
        grown = self.as_monster()
        gain_exp(grown, exp)
        return replace(self, exp=grown.exp, max_hp=grown.max_hp, attacks=grown.attacks)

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


def require_room(roster: Sized) -> None:
    if len(roster) >= MAX_MONSTERS:
        raise Refusal(
            _("You have the limit of {limit} monsters.", limit=MAX_MONSTERS),
            NextStep(lazy("Make room with {command}."), "monster release"),
        )


def shown_names(monsters: Iterable[OwnedMonster]) -> NameIndex:
    return NameIndex(monster.shown_name for monster in monsters)


def checked_name(typed: str, others: Iterable[OwnedMonster]) -> str:
    """The name to store for what a member typed, or a refusal."""
    name = tidy(typed)
    if not 1 <= len(name) <= MAX_MONSTER_NAME_LENGTH:
        raise Refusal(
            _(
                "A name takes 1 to {limit} characters. Choose another.",
                limit=MAX_MONSTER_NAME_LENGTH,
            )
        )
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise Refusal(_("That name holds a character that cannot be shown. Choose another."))
    if identity(name) in _taken(others):
        raise Refusal(
            _("The roster already has a monster called {name}. Choose another.", name=quoted(name))
        )
    return name


def default_name(wanted: str, others: Iterable[OwnedMonster], shown_as: str | None = None) -> str:
    """The name, cut to fit, with a number after it if another monster has it or is shown alike."""
    return next(_free_names(_taken(others), wanted, shown_as))


def name_after_trade(monster: OwnedMonster, others: Iterable[OwnedMonster]) -> str:
    """A default name is numbered afresh in the new roster. A given one stays if it is free."""
    if monster.species and not monster.has_given_name:
        return default_name(monster.species, others, monster.shown_species)
    return default_name(monster.name, others)


def names_after(roster: Sequence[OwnedMonster], old: str, new: str) -> dict[int, str]:
    """By id, the name of each monster of a species, once the species is renamed."""
    kin = [m for m in roster if m.species and identity(m.species) == identity(old)]
    names = {monster.id: monster.name for monster in kin}
    renamed = {m.id: int(m._suffix or 1) for m in kin if not m.has_given_name}
    free = _free_names(_taken(m for m in roster if m.id not in renamed), new)
    return names | dict(zip(sorted(renamed, key=renamed.__getitem__), free, strict=False))


def _free_names(taken: set[str], wanted: str, shown_as: str | None = None) -> Iterator[str]:
    for number in count(1):
        suffix = f" {number}" if number > 1 else ""
        forms = {identity(_with_suffix(form, suffix)) for form in (wanted, shown_as or wanted)}
        if taken.isdisjoint(forms):
            taken |= forms
            yield _with_suffix(wanted, suffix)


def _taken(monsters: Iterable[OwnedMonster]) -> set[str]:
    return {identity(name) for monster in monsters for name in (monster.name, monster.shown_name)}


def _with_suffix(name: str, suffix: str) -> str:
    return name[: MAX_MONSTER_NAME_LENGTH - len(suffix)].rstrip() + suffix


@dataclass(frozen=True)
class Lesson:
    """One attack learned or forgotten."""

    monster: OwnedMonster
    learned: str | None
    dropped: str | None
    is_new_starter: bool = False
