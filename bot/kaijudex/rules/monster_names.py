"""What a member's monster is called. Its name is its species' until the member gives it one."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import count

from kaijudex.errors import Refusal
from kaijudex.language import _
from kaijudex.rules.names import identity, tidy
from kaijudex.rules.showing import quoted
from kaijudex.rules.species import shown_name

MAX_MONSTER_NAME_LENGTH = 32
STARTER_NAME = "Minilla"
ANONYMOUS_MONSTER = "A monster"
"""Stored in place of a name, in the shared games of a member who deleted their data."""

_NUMBER_AT_THE_END = re.compile(r" \d+$")


@dataclass(frozen=True)
class Named:
    """As much of a monster as decides the name that is shown."""

    id: int
    name: str
    _: KW_ONLY
    species: str | None = None
    shown_as: str | None = None
    """The species' name as the server's Pokédex shows it today, if that differs."""

    @property
    def shown_species(self) -> str | None:
        return self.species and shown_name(self.species, self.shown_as)

    @property
    def shown_name(self) -> str:
        """Its given name as written, or its default name as a species is shown: `Weedle 2`."""
        suffix, species = self._suffix, self.shown_species
        return self.name if suffix is None or species is None else _with_suffix(species, suffix)

    @property
    def has_given_name(self) -> bool:
        return self._suffix is None

    @property
    def _suffix(self) -> str | None:
        """What follows the species in a default name, such as ` 2`. None for a given name."""
        if self.species is None:
            return None
        if self.name == self.species:
            return ""
        suffixes = ("", *_NUMBER_AT_THE_END.findall(self.name))
        return next((s for s in suffixes if _with_suffix(self.species, s) == self.name), None)


def checked_name(typed: str, others: Iterable[Named]) -> str:
    """Returns the name to store for what a member typed. Refuses one that is unfit or taken."""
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


def default_name(wanted: str, others: Iterable[Named], shown_as: str | None = None) -> str:
    """Cuts a name to fit, and numbers it if another monster has it or is shown alike."""
    return next(_free_names(_taken(others), wanted, shown_as))


def name_after_trade(monster: Named, others: Iterable[Named]) -> str:
    """Names a monster in its new roster. A default name is numbered afresh."""
    if monster.species and not monster.has_given_name:
        return default_name(monster.species, others, monster.shown_species)
    return default_name(monster.name, others)


def names_after(roster: Sequence[Named], heirs: Mapping[int, str]) -> dict[int, str]:
    """Names each monster of `heirs`, which gives the new name of its species by its id."""
    names = {monster.id: monster.name for monster in roster if monster.id in heirs}
    unnamed = [m for m in roster if m.id in heirs and not m.has_given_name]
    taken = _taken(m for m in roster if m.id not in heirs or m.has_given_name)
    free = {species: _free_names(taken, species) for species in heirs.values()}
    for monster in sorted(unnamed, key=lambda monster: int(monster._suffix or 1)):
        names[monster.id] = next(free[heirs[monster.id]])
    return names


def _free_names(taken: set[str], wanted: str, shown_as: str | None = None) -> Iterator[str]:
    for number in count(1):
        suffix = f" {number}" if number > 1 else ""
        forms = {identity(_with_suffix(form, suffix)) for form in (wanted, shown_as or wanted)}
        if taken.isdisjoint(forms):
            taken |= forms
            yield _with_suffix(wanted, suffix)


def _taken(monsters: Iterable[Named]) -> set[str]:
    return {identity(name) for monster in monsters for name in (monster.name, monster.shown_name)}


def _with_suffix(name: str, suffix: str) -> str:
    return name[: MAX_MONSTER_NAME_LENGTH - len(suffix)].rstrip() + suffix
