"""A Pokédex's continents and types, and the totals that are stored for them."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from sqlalchemy import bindparam, select

from kaijudex.errors import NextStep, Refusal
from kaijudex.rules.fingerprints import fingerprint
from kaijudex.rules.name_search import NameIndex
from kaijudex.storage.pokedex.query_cache import Source, cached, here
from kaijudex.wording.unknown_names import CONTINENT, TYPE, NameKind
from kaijudex_db.models.pokedex import Continent, PokemonType, TypeCount


class ContinentRow(NamedTuple):
    number: int
    name: str
    total: int
    weight: int

    @property
    def members(self) -> int:
        return self.total


class TypeRow(NamedTuple):
    """A type, with how many species have it first and how many second."""

    number: int
    name: str
    total: int
    second_total: int

    @property
    def members(self) -> int:
        return self.total + self.second_total


G = TypeVar("G", ContinentRow, TypeRow)


class Groups(Generic[G]):
    """All continents, or all types, in the order of the file. There are a few hundred at most."""

    def __init__(self, kind: NameKind, rows: Iterable[G]) -> None:
        self._kind = kind
        self.by_number: dict[int, G] = {row.number: row for row in rows}
        self.by_name: dict[str, G] = {row.name: row for row in self}
        self.names = NameIndex(self.by_name)

    def __len__(self) -> int:
        return len(self.by_number)

    def __iter__(self) -> Iterator[G]:
        return iter(self.by_number.values())

    def get(self, name: str) -> G | None:
        return self.by_name.get(self.names.get(name) or "")

    def find(self, wanted: str | int) -> G:
        """By a typed name, or by the fingerprint that a button holds."""
        if isinstance(wanted, str):
            return self.by_name[self._kind.find(self.names, wanted)]
        if wanted not in self._by_fingerprint:
            raise Refusal(
                "That is no longer in this server's Pokédex.",
                NextStep("See what is with", "pokedex world"),
            )
        return self._by_fingerprint[wanted]

    @cached_property
    def _by_fingerprint(self) -> dict[int, G]:
        return {fingerprint(row.name): row for row in self}


_CONTINENTS = (
    select(Continent.number, Continent.name, Continent.total, Continent.weight)
    .where(here(Continent))
    .order_by(Continent.number)
)
_TYPES = (
    select(PokemonType.number, PokemonType.name, PokemonType.total, PokemonType.second_total)
    .where(here(PokemonType))
    .order_by(PokemonType.number)
)
_COMMONEST_FIRST = (TypeCount.total.desc(), TypeCount.first_seen, TypeCount.continent_number)
_TYPES_ON = (
    select(TypeCount.type_number, TypeCount.total)
    .where(here(TypeCount), TypeCount.continent_number == bindparam("number"))
    .order_by(*_COMMONEST_FIRST)
)
_CONTINENTS_OF = (
    select(TypeCount.continent_number, TypeCount.total)
    .where(here(TypeCount), TypeCount.type_number == bindparam("number"))
    .order_by(*_COMMONEST_FIRST)
    .limit(bindparam("count"))
)


@cached
def continents(source: Source) -> Groups[ContinentRow]:
    return Groups(CONTINENT, map(ContinentRow._make, source.rows(_CONTINENTS)))


@cached
def types(source: Source) -> Groups[TypeRow]:
    return Groups(TYPE, map(TypeRow._make, source.rows(_TYPES)))


@cached
def types_on(source: Source, continent_number: int) -> dict[str, int]:
    """How many on the continent have each first type, commonest first."""
    rows, named = source.rows(_TYPES_ON, number=continent_number), types(source).by_number
    return {named[number].name: total for number, total in rows}


@cached
def continents_of(source: Source, type_number: int, count: int) -> dict[str, int]:
    """The few continents where most with this first type live, and how many do."""
    rows = source.rows(_CONTINENTS_OF, number=type_number, count=count)
    named = continents(source).by_number
    return {named[number].name: total for number, total in rows}
