"""The Pokédex of the public Python API: plain records, and the questions that they answer."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TypedDict

from kaijudex.rules.names import identity
from kaijudex.rules.species import Species


class Record(TypedDict):
    """A species as the public Python API gives it. Inside, it is a `Species`."""

    name: str
    type: str
    locations: list[str]


Records = Mapping[str, Record]


def record_of(species: Species) -> Record:
    return Record(name=species.name, type=species.type, locations=list(species.continents))


def find_continents(db: Records) -> list[str]:
    """Lists every continent, once, in file order."""
    return list(dict.fromkeys(name for record in db.values() for name in record["locations"]))


def pokemon_in_continent(db: Records, continent: str) -> list[str]:
    """Lists who lives on a continent, in file order; nobody if it is unknown."""
    spellings = {name for name in find_continents(db) if identity(name) == identity(continent)}
    return [name for name, record in db.items() if spellings.intersection(record["locations"])]


def count_types(db: Records, names: Iterable[str]) -> dict[str, int]:
    """Counts these Pokémon by type, commonest first. KeyError for an unknown name."""
    names = list(names)
    if respelled := [name for name in names if name not in db]:
        by_identity = {identity(name): record for name, record in db.items()}
        db = {**db, **{name: by_identity[identity(name)] for name in respelled}}
    return dict(Counter(db[name]["type"] for name in names).most_common())
