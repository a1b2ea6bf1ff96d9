"""The Pokédex and the questions it answers."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple, TypedDict

from kaijudex.rules.names import identity
from kaijudex.rules.species import ListedSpecies, Species

_FEWEST_TO_PICK_FROM = 200


class Record(TypedDict):
    """A species as the public Python API gives it. Inside, it is a `Species`."""

    name: str
    type: str
    locations: list[str]


Records = Mapping[str, Record]


def record_of(species: Species) -> Record:
    return Record(name=species.name, type=species.type, locations=list(species.continents))


def _by_continent(db: Records) -> dict[str, list[str]]:
    residents: dict[str, list[str]] = {}
    for name, record in db.items():
        for continent in dict.fromkeys(record["locations"]):
            residents.setdefault(continent, []).append(name)
    return residents


def find_continents(db: Records) -> list[str]:
    """Every continent, once, in file order."""
    return list(_by_continent(db))


def pokemon_in_continent(db: Records, continent: str) -> list[str]:
    """The names of those who live on a continent, in file order; none if it is unknown."""
    residents = {identity(name): names for name, names in _by_continent(db).items()}
    return residents.get(identity(continent), [])


def count_types(db: Records, names: Iterable[str]) -> dict[str, int]:
    """How many of these Pokémon have each type, commonest first. KeyError for an unknown name."""
    names = list(names)
    if respelled := [name for name in names if name not in db]:
        by_identity = {identity(name): record for name, record in db.items()}
        db = {**db, **{name: by_identity[identity(name)] for name in respelled}}
    return dict(Counter(db[name]["type"] for name in names).most_common())


class SpeciesGroup(NamedTuple):
    """A continent or a type, with its totals."""

    number: int
    name: str
    total: int
    """How many live there, or have the type first."""
    second_total: int = 0
    """How many have the type second."""
    weight: int = 0
    """The sum of the residents' weights in a catch."""

    @property
    def members(self) -> int:
        return self.total + self.second_total


class Progress(NamedTuple):
    """How many of a group of species a member has caught."""

    caught: int
    total: int


def draw_uncaught(
    stretch: Callable[[int, int], list[ListedSpecies]],
    size: int,
    caught: Collection[str],
    rng: Random,
) -> ListedSpecies | None:
    """From a list of `size` species, of which `stretch(start, count)` reads a part."""
    # A stretch that is longer than the member's catches must hold one that they lack.
    count = min(len(caught) + _FEWEST_TO_PICK_FROM, size)
    lacking = [s for s in stretch(rng.randint(0, size - count), count) if s.identity not in caught]
    return rng.choice(lacking) if lacking else None


@dataclass(frozen=True)
class Difference:
    """The Pokémon, by name, in which one Pokédex differs from another."""

    added: list[str]
    changed: list[str]
    removed: list[str]


def compare(old: Iterable[Species], new: Iterable[Species]) -> Difference:
    """The old ones are gone through once and not kept, so they may come from a stream."""
    unmatched = {identity(species.name): species for species in new}
    order = {species.name: position for position, species in enumerate(unmatched.values())}
    changed, removed = [], []
    for before in old:
        if (after := unmatched.pop(identity(before.name), None)) is None:
            removed.append(before.name)
        elif after != before and _facts(after) != _facts(before):
            changed.append(after.name)
    added = [species.name for species in unmatched.values()]
    return Difference(added, sorted(changed, key=order.__getitem__), removed)


def _facts(species: Species) -> tuple[object, ...]:
    """All but the order of its lists and the letter case of what they name."""
    return (
        list(map(identity, species.types)),
        set(map(identity, species.continents)),
        set(map(identity, species.evolves_into)),
        replace(species, name="", type="", second_type=None, continents=(), evolves_into=()),
    )
