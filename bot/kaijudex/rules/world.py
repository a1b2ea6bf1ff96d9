"""A whole Pokédex in memory, with its families, and how one differs from another."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from graphlib import TopologicalSorter
from random import Random
from typing import NamedTuple

from kaijudex.rules.elements import PlaysAs, Type, in_world
from kaijudex.rules.invasion.line import SPACE_MONSTERS, PossibleInvader
from kaijudex.rules.names import identity
from kaijudex.rules.species import Look, Rarity, Species, SpeciesNames


class Lineage(NamedTuple):
    """A species' place in its family."""

    family: str
    """The name of the family's first species."""
    stage: int = 0
    evolves_from: str | None = None


def lineages(evolutions: Mapping[str, Sequence[str]]) -> dict[str, Lineage]:
    """Places each species that is evolved into. One with several parents follows the first.

    Raises `graphlib.CycleError` if a species could evolve back into itself.
    """
    parents = _parents(evolutions)
    found: dict[str, Lineage] = {}
    for name in TopologicalSorter(parents).static_order():
        if name in parents:
            parent = parents[name][0]
            family, stage, _ = found.get(parent) or Lineage(parent)
            found[name] = Lineage(family, stage + 1, parent)
    return found


def ancestors(evolutions: Mapping[str, Sequence[str]], name: str) -> set[str]:
    """Finds all that can become this species, in one evolution or several."""
    parents, found, waiting = _parents(evolutions), set[str](), [name]
    while waiting:
        new = set(parents.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return found


def _parents(evolutions: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    parents: dict[str, list[str]] = {}
    for parent, children in evolutions.items():
        for child in children:
            parents.setdefault(child, []).append(parent)
    return parents


class Progress(NamedTuple):
    """How many of a group of species a member has caught."""

    caught: int
    total: int


@dataclass(frozen=True, eq=False)
class Group:
    """The species of one continent or one type, in the file's order."""

    name: str
    species: Sequence[Species]
    as_second_type: Sequence[Species] = ()

    def __len__(self) -> int:
        return len(self.species) + len(self.as_second_type)

    @cached_property
    def types(self) -> Mapping[str, int]:
        """How many have each first type, commonest first."""
        return dict(Counter(one.type for one in self.species).most_common())

    @cached_property
    def by_type(self) -> Sequence[Species]:
        """The species in the order of `types`."""
        rank = {type: rank for rank, type in enumerate(self.types)}
        return sorted(self.species, key=lambda one: rank[one.type])

    @cached_property
    def continents(self) -> Mapping[str, int]:
        """How many live on each continent, commonest first."""
        return dict(Counter(home for one in self.species for home in one.continents).most_common())

    @cached_property
    def weight(self) -> int:
        """The sum of the species' weights in a catch."""
        return sum(one.rarity.weight for one in self.species)


@dataclass(frozen=True, eq=False)
class World:
    """A server's Pokédex. It never changes, so threads share it; a change makes a new one."""

    all_species: Sequence[Species]
    """In the file's order. They spell each type, continent and evolution in one way."""
    plays_as: PlaysAs = field(default_factory=dict)
    art: Mapping[str, str] = field(default_factory=dict)
    """From a species' identity to the key of its stored picture."""
    version: int = 0
    """Of a stored world. Buttons hold it, and every change gives another."""
    is_bundled: bool = False

    def __len__(self) -> int:
        return len(self.all_species)

    @cached_property
    def by_identity(self) -> Mapping[str, Species]:
        return {identity(one.name): one for one in self.all_species}

    @cached_property
    def names(self) -> SpeciesNames:
        return SpeciesNames((one.name, one.shown_as) for one in self.all_species)

    @cached_property
    def continents(self) -> Mapping[str, Group]:
        residents: dict[str, list[Species]] = {}
        for one in self.all_species:
            for name in one.continents:
                residents.setdefault(name, []).append(one)
        return {name: Group(name, species) for name, species in residents.items()}

    @cached_property
    def types(self) -> Mapping[str, Group]:
        members: dict[str, tuple[list[Species], list[Species]]] = {}
        for one in self.all_species:
            for place, name in enumerate(one.types):
                members.setdefault(name, ([], []))[place].append(one)
        return {name: Group(name, *species) for name, species in members.items()}

    @cached_property
    def evolutions(self) -> Mapping[str, Sequence[str]]:
        """What each species that evolves can become."""
        return {one.name: one.evolves_into for one in self.all_species if one.evolves_into}

    @cached_property
    def possible_invaders(self) -> Sequence[PossibleInvader]:
        """The species that are marked as invaders, or else the usual space monsters."""
        marked = [one for one in self.all_species if one.invader]
        return [PossibleInvader(s.shown_name, self.types_of(s)) for s in marked] or SPACE_MONSTERS

    @cached_property
    def _invaders(self) -> Mapping[str, Species]:
        return {identity(one.shown_name): one for one in self.all_species if one.invader}

    @cached_property
    def _lineages(self) -> Mapping[str, Lineage]:
        return lineages(self.evolutions)

    @cached_property
    def _stars(self) -> Mapping[str, int]:
        stars = {one.name: one.rarity.stars for one in self.all_species}
        for name, lineage in self._lineages.items():  # A parent comes before its evolutions.
            inherited = min(stars[lineage.evolves_from or name] + 1, Rarity.LEGENDARY.stars)
            stars[name] = max(stars.get(name, 1), inherited)
        return stars

    def build_indexes(self) -> None:
        """Works out now what lookups would at their first use, which is slow in a large world."""
        for index in ("by_identity", "continents", "types", "_invaders", "_stars"):
            getattr(self, index)
        self.names.suggest("", 1)

    def species(self, name: str) -> Species | None:
        """Returns the species with this very name, in any letter case."""
        return self.by_identity.get(identity(name))

    def species_among(self, names: Iterable[str]) -> dict[str, Species]:
        """Returns the species of each name as given, leaving out those that the world lacks."""
        return {name: one for name in names if (one := self.species(name))}

    def continent(self, name: str) -> Group | None:
        """Returns the continent with this very name, in any letter case."""
        key = identity(name)
        return next((one for one in self.continents.values() if identity(one.name) == key), None)

    def type(self, name: str) -> Type:
        """Returns a type with what it plays as here. One that the world lacks is neutral."""
        return in_world(name, self.plays_as)

    def types_of(self, species: Species) -> tuple[Type, ...]:
        return tuple(map(self.type, species.types))

    def lineage(self, species: Species) -> Lineage:
        return self._lineages.get(species.name) or Lineage(species.name)

    def stars(self, species: Species) -> int:
        """Gives 1 to 4 by rarity. An evolution has at least one more than its first parent."""
        return self._stars[species.name]

    def evolved_stars(self, species: Species) -> int:
        """Gives the fewest stars among what a species evolves into, or 0 if it does not."""
        return min((self._stars[name] for name in species.evolves_into), default=0)

    def look(self, species: Species) -> Look:
        family, stage, _ = self.lineage(species)
        art = self.art.get(identity(species.name))
        details = (species.picture, species.body, species.colour, art)
        return Look(species.shown_name, self.types_of(species), family, stage, *details)

    @property
    def pictured(self) -> list[str]:
        """The names of the species that have a stored picture."""
        return [one.name for key, one in self.by_identity.items() if key in self.art]

    def invader_looks(self, shown_names: Iterable[str]) -> dict[str, Look]:
        """Returns the look of each that is still one of the world's invaders."""
        found = (self._invaders.get(identity(name)) for name in sorted(shown_names))
        return {one.shown_name: self.look(one) for one in found if one}

    def caught_species(self, caught: Iterable[str]) -> list[Species]:
        """Returns the species of those caught identities that the world has."""
        return [self.by_identity[key] for key in caught if key in self.by_identity]

    def pick_resident(self, continent: str, rng: Random) -> Species:
        """Draws a species of the continent, by rarity."""
        residents = self.continents[continent].species
        return rng.choices(residents, [one.rarity.weight for one in residents])[0]

    def pick_uncaught(self, caught: Collection[str], continent: str, rng: Random) -> Species | None:
        """Draws a species that is not caught: from the continent if it has one, else any."""
        lacking = [one for key, one in self.by_identity.items() if key not in caught]
        place = self.continent(continent)
        nearby = [one for one in lacking if place and place.name in one.continents]
        return rng.choice(nearby or lacking) if lacking else None


@dataclass(frozen=True)
class Difference:
    """The names of the species by which two worlds differ."""

    added: list[str]
    changed: list[str]
    removed: list[str]


@dataclass(frozen=True)
class Change:
    """The world that a change would make, and what members would notice of it."""

    world: World
    replaces: int
    """The version of the world that it was compared with."""
    renames: Mapping[str, str]
    difference: Difference
    owners: int
    """How many members own a species that leaves."""
    pictures_leaving: Sequence[str]
    """The names of the species whose pictures leave."""


def compare(old: World, new: World) -> Difference:
    """Says what a manager would call added, changed and removed."""
    before, after = old.by_identity, new.by_identity
    return Difference(
        [one.name for key, one in after.items() if key not in before],
        [one.name for key, one in after.items() if _differs(before.get(key, one), one)],
        [one.name for key, one in before.items() if key not in after],
    )


def _differs(before: Species, after: Species) -> bool:
    return before != after and _facts(before) != _facts(after)


def _facts(species: Species) -> tuple[object, ...]:
    """Returns all but the order of its lists and the letter case of what they name."""
    return (
        list(map(identity, species.types)),
        set(map(identity, species.continents)),
        set(map(identity, species.evolves_into)),
        replace(species, name="", type="", second_type=None, continents=(), evolves_into=()),
    )
