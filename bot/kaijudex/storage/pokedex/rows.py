"""Species as rows, and writing those rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from operator import itemgetter
from secrets import token_hex
from typing import NamedTuple

from sqlalchemy import Connection

from kaijudex.rules.families import Lineage, lineages
from kaijudex.rules.name_search import in_katakana
from kaijudex.rules.names import identity
from kaijudex.rules.species import FACTS, Species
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
_TOTALS = ("total", "second_total", "weight")
_POKEMON_VALUES = itemgetter(*Pokemon.__table__.columns.keys()[1:])

Values = tuple[object, ...]
"""A row's values after `pokedex_id`, in the order of its model's columns."""
Numbers = Mapping[str, int]
"""The number of each continent or type."""


def as_lines(names: Iterable[str]) -> str | None:
    return "\n".join(names) or None


def from_lines(text: str | None) -> tuple[str, ...]:
    return tuple(text.split("\n")) if text else ()


def new_digest() -> str:
    """Equal to no other, which is cheaper than hashing the contents and as safe."""
    return token_hex(16)


def search_keys_of(species: Species) -> set[str]:
    """Also in katakana, by which any mix of the two kana finds it."""
    keys = {search_key(name) for name in (species.name, species.shown_as) if name}
    return keys | set(map(in_katakana, keys))


class Insert(NamedTuple):
    """A few rows for one table."""

    table: type[Base]
    rows: Sequence[Values]

    def run(self, db: Connection, pokedex_id: int) -> None:
        """As one plain statement, which is several times quicker than one for each row.

        A row of totals is added to the one that is already there.
        """
        table, columns = self.table.__tablename__, self.table.__table__.columns
        into = f"INSERT INTO {table} ({', '.join(columns.keys())}) VALUES "
        key = ", ".join(column.name for column in columns if column.primary_key)
        sums = ", ".join(f"{c} = {table}.{c} + excluded.{c}" for c in _TOTALS if c in columns)
        adding = f" ON CONFLICT ({key}) DO UPDATE SET {sums}" if sums else ""

        def template(mark: str) -> str:
            row = f"({pokedex_id:d}{f', {mark}' * (len(columns) - 1)})"
            return into + ", ".join([row] * len(self.rows)) + adding

        values = tuple(chain.from_iterable(self.rows))
        if db.dialect.name == "sqlite":
            db.exec_driver_sql(template("?"), values)
        elif all(column.type.python_type is int for column in columns):
            # psycopg takes long over each parameter, and `%d` lets nothing but a number in.
            db.exec_driver_sql(template("%d") % values)
        else:
            db.exec_driver_sql(template("%s"), values)


def inserts_for(species: Sequence[Species]) -> Iterator[Insert]:
    """A whole Pokédex. The counting is done at the call, so make that outside a transaction."""
    continents = _numbered(chain.from_iterable(one.continents for one in species))
    types = _numbered(chain.from_iterable(one.types for one in species))
    families = lineages({one.name: one.evolves_into for one in species if one.evolves_into})
    numbered = dict(enumerate(species, 1))
    return chain(
        total_inserts(numbered, continents, types),
        species_inserts(numbered, continents, types, families),
    )


def species_inserts(
    species: Mapping[int, Species],
    continents: Numbers,
    types: Numbers,
    families: Mapping[str, Lineage],
) -> Iterator[Insert]:
    # Rows that are written in an index's order touch few of its pages.
    keys = sorted((key, n) for n, one in species.items() for key in search_keys_of(one))
    habitats = (
        (number, continents[name], position, types[one.type])
        for number, one in species.items()
        for position, name in enumerate(one.continents)
    )
    pokemon = (_pokemon_row(n, one, families.get(one.name)) for n, one in species.items())
    return _inserts({Pokemon: pokemon, SearchKey: keys, Habitat: habitats})


def total_inserts(
    species: Mapping[int, Species], continents: Numbers, types: Numbers, sign: int = 1
) -> Iterator[Insert]:
    """What the species add to the totals. With a sign of -1, it takes them off."""
    by_type = defaultdict(list)
    for number, one in species.items():
        by_type[one.type].append(number)
    residents, weights = Counter[str](), defaultdict[str, int](int)
    type_counts: list[Values] = []
    for type, numbers in by_type.items():
        counts, first_seen = defaultdict[str, int](int), dict[str, int]()
        for number in numbers:
            weight = sign * species[number].rarity.weight
            for name in species[number].continents:
                counts[name] += sign
                weights[name] += weight
                first_seen.setdefault(name, number)
        residents.update(counts)
        type_counts += [(continents[n], types[type], counts[n], first_seen[n]) for n in counts]
    first = Counter(one.type for one in species.values())
    second = Counter(one.second_type for one in species.values() if one.second_type)
    places = [(continents[name], name, residents[name], weights[name]) for name in residents]
    kinds = [(types[n], n, sign * first[n], sign * second[n]) for n in first | second]
    return _inserts({Continent: places, PokemonType: kinds, TypeCount: type_counts})


def _inserts(tables: Mapping[type[Base], Iterable[Values]]) -> Iterator[Insert]:
    for table, rows in tables.items():
        remaining = iter(rows)
        while some := list(islice(remaining, _ROWS_A_STATEMENT)):
            yield Insert(table, some)


def _pokemon_row(number: int, species: Species, lineage: Lineage | None) -> Values:
    row = {fact: getattr(species, fact) for fact in FACTS}
    row.update(rarity=species.rarity.value, evolves_into=as_lines(species.evolves_into))
    row.update(number=number, identity=identity(species.name))
    row["family"], row["stage"], row["evolves_from"] = lineage or Lineage(species.name)
    return tuple(_POKEMON_VALUES(row))


def _numbered(names: Iterable[str]) -> Numbers:
    return {name: number for number, name in enumerate(dict.fromkeys(names), 1)}
