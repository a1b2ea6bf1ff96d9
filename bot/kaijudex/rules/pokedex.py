"""The Pokédex and the questions it answers."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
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
