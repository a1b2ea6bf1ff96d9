"""Species as rows, and rows as species."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from secrets import token_hex
from typing import NamedTuple

from sqlalchemy import Connection

from kaijudex.rules.families import Lineage, lineages
from kaijudex.rules.names import identity
from kaijudex.rules.species import Look, Rarity, Species, shown_name, types_of
from kaijudex.rules.species_names import search_key
from kaijudex_db.models.base import Base
from kaijudex_db.models.pokedex import (
    Continent,
    Habitat,
    Pokemon,
    PokemonType,
    SearchKey,
    TypeCount,
)

PARTS = (Continent, PokemonType, TypeCount, Pokemon, SearchKey, Habitat)
"""The tables that a Pokédex has rows in, parents first."""

_ROWS_A_STATEMENT = 250

Values = tuple[object, ...]
"""A row's values after `pokedex_id`, in the order of its model's columns."""


class PokemonRow(NamedTuple):
    """The columns of `Pokemon` after `pokedex_id`."""

    number: int
    name: str
    type: str
    identity: str
    rarity: str
    family: str
    stage: int
    second_type: str | None
    shown_as: str | None
    description: str | None
    picture: str | None
    evolves_from: str | None
    evolves_into: str | None

    @classmethod
    def of(cls, number: int, species: Species, lineage: Lineage | None) -> "PokemonRow":
        family, stage, evolves_from = lineage or Lineage(species.name)
        return cls(
            number,
            species.name,
            species.type,
            identity(species.name),
            species.rarity.value,
            family,
            stage,
            species.second_type,
            species.shown_as,
            species.description,
            species.picture,
            evolves_from,
            as_lines(species.evolves_into),
        )

    def as_species(self, continents: tuple[str, ...]) -> Species:
        return Species(
            self.name,
            self.type,
            continents,
            self.second_type,
            self.shown_as,
            Rarity(self.rarity),
            self.description,
            self.picture,
            from_lines(self.evolves_into),
        )

    def as_look(self) -> Look:
        types = types_of(self.type, self.second_type)
        name = shown_name(self.name, self.shown_as)
        return Look(name, types, self.family, self.stage, self.picture)


def as_lines(names: Iterable[str]) -> str | None:
    return "\n".join(names) or None


def from_lines(text: str | None) -> tuple[str, ...]:
    return tuple(text.split("\n")) if text else ()


def new_digest() -> str:
    """Equal to no other, which is cheaper than hashing the contents and as safe."""
    return token_hex(16)


def search_keys_of(number: int, species: Species) -> list[Values]:
    keys = map(search_key, (species.name, species.shown_as or species.name))
    return [(key, number) for key in dict.fromkeys(keys)]


def habitats_of(
    number: int, species: Species, continents: Mapping[str, int], types: Mapping[str, int]
) -> list[Values]:
    type = types[species.type]
    return [(number, continents[name], at, type) for at, name in enumerate(species.continents)]


class Insert(NamedTuple):
    """A few rows for one table."""

    table: type[Base]
    rows: Sequence[Values]

    def run(self, db: Connection, pokedex_id: int) -> None:
        """As one plain statement, which is several times quicker than one for each row."""
        columns = self.table.__table__.columns
        into = f"INSERT INTO {self.table.__tablename__} ({', '.join(columns.keys())}) VALUES "

        def template(mark: str) -> str:
            row = f"({pokedex_id:d}{f', {mark}' * (len(columns) - 1)})"
            return into + ", ".join([row] * len(self.rows))

        values = tuple(chain.from_iterable(self.rows))
        if db.dialect.name == "sqlite":
            db.exec_driver_sql(template("?"), values)
        elif all(column.type.python_type is int for column in columns):
            # psycopg takes long over each parameter, and `%d` lets nothing but a number in.
            db.exec_driver_sql(template("%d") % values)
        else:
            db.exec_driver_sql(template("%s"), values)


def inserts_into(table: type[Base], rows: Iterable[Values]) -> Iterator[Insert]:
    remaining = iter(rows)
    while some := list(islice(remaining, _ROWS_A_STATEMENT)):
        yield Insert(table, some)


def inserts_for(species: Sequence[Species]) -> Iterator[Insert]:
    """A whole Pokédex. The counting is done at the call, so make that outside a transaction."""
    continents = _numbered(name for one in species for name in one.continents)
    types = _numbered(name for one in species for name in one.types)
    families = lineages({one.name: one.evolves_into for one in species if one.evolves_into})
    numbered = list(enumerate(species, 1))
    # Rows that are written in an index's order touch few of its pages.
    by_type = sorted(numbered, key=lambda pair: types[pair[1].type])
    tables: dict[type[Base], Iterable[Values]] = {
        Continent: _continent_rows(species, continents),
        PokemonType: _type_rows(species, types),
        TypeCount: _type_count_rows(species, continents, types),
        Pokemon: (PokemonRow.of(n, one, families.get(one.name)) for n, one in numbered),
        SearchKey: sorted(chain.from_iterable(search_keys_of(n, one) for n, one in numbered)),
        Habitat: chain.from_iterable(habitats_of(n, one, continents, types) for n, one in by_type),
    }
    return chain.from_iterable(inserts_into(table, rows) for table, rows in tables.items())


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(dict.fromkeys(names), 1)}


def _continent_rows(species: Sequence[Species], continents: Mapping[str, int]) -> list[Values]:
    totals = Counter(chain.from_iterable(one.continents for one in species))
    weights = dict.fromkeys(continents, 0)
    for one in species:
        weight = one.rarity.weight
        for name in one.continents:
            weights[name] += weight
    return [(number, name, totals[name], weights[name]) for name, number in continents.items()]


def _type_rows(species: Sequence[Species], types: Mapping[str, int]) -> list[Values]:
    first, second = Counter(one.type for one in species), Counter(s.second_type for s in species)
    return [(number, name, first[name], second[name]) for name, number in types.items()]


def _type_count_rows(
    species: Sequence[Species], continents: Mapping[str, int], types: Mapping[str, int]
) -> list[Values]:
    counts: dict[tuple[int, int], list[int]] = {}
    for number, one in enumerate(species, 1):
        type = types[one.type]
        for name in one.continents:
            counts.setdefault((continents[name], type), [0, number])[0] += 1
    return [(*pair, *counts[pair]) for pair in sorted(counts)]
