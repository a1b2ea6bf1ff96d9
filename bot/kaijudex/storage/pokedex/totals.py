"""A Pokédex's continents and types, and the totals that are stored for them."""

from collections.abc import Iterable, Iterator

from sqlalchemy import bindparam, select

from kaijudex.errors import NextStep, Refusal
from kaijudex.formats.words import standard_type
from kaijudex.language import _, lazy
from kaijudex.rules.fingerprints import fingerprint
from kaijudex.rules.name_search import NameIndex
from kaijudex.rules.own_types import in_world
from kaijudex.rules.pokedex import SpeciesGroup
from kaijudex.storage.pokedex.query_cache import Source, cached, here
from kaijudex.wording.types import type_name
from kaijudex.wording.unknown_names import CONTINENT, TYPE, NameKind
from kaijudex_db.models.pokedex import Continent, PokemonType, TypeCount


class Groups:
    """All continents, or all types, in the order of the file. There are a few hundred at most."""

    def __init__(self, kind: NameKind, rows: Iterable[SpeciesGroup]) -> None:
        self._kind = kind
        self.by_number = {row.number: row for row in rows}
        self.by_name = {row.name: row for row in self}
        self._by_fingerprint = {fingerprint(row.name): row for row in self}
        self.names = NameIndex(self.by_name)

    def __len__(self) -> int:
        return len(self.by_number)

    def __iter__(self) -> Iterator[SpeciesGroup]:
        return iter(self.by_number.values())

    def get(self, name: str) -> SpeciesGroup | None:
        return self.by_name.get(self.names.get(name) or "")

    def with_names(self, counts: Iterable[tuple[int, int]]) -> dict[str, int]:
        return {self.by_number[number].name: count for number, count in counts}

    def find(self, wanted: str | int) -> SpeciesGroup:
        """By a typed name, or by the fingerprint that a button holds."""
        if isinstance(wanted, str):
            return self.by_name[self._kind.find(self.names, wanted)]
        if wanted not in self._by_fingerprint:
            raise Refusal(
                _("That is no longer in this server's Pokédex."),
                NextStep(lazy("See what the Pokédex holds with {command}."), "pokedex world"),
            )
        return self._by_fingerprint[wanted]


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
def continents(source: Source) -> Groups:
    return Groups(CONTINENT, _all_of(source, Continent))


@cached
def types(source: Source) -> Groups:
    rows = _all_of(source, PokemonType)
    return Groups(TYPE, (row._replace(name=in_world(row.name, source.plays_as)) for row in rows))


def type_index(source: Source) -> NameIndex:
    return NameIndex(types(source).by_name, type_name)


def find_type(source: Source, wanted: str | int) -> SpeciesGroup:
    """Members see the 18 in their own language, so they may type one that way."""
    known = types(source)
    if isinstance(wanted, int) or known.names.matches(wanted):
        return known.find(wanted)
    standard = known.get(standard_type(wanted) or wanted)
    return standard or known.by_name[TYPE.find(type_index(source), wanted, type_name)]


@cached
def types_on(source: Source, continent_number: int) -> dict[str, int]:
    """How many on the continent have each first type, commonest first."""
    return types(source).with_names(source.rows(_TYPES_ON, number=continent_number))


@cached
def continents_of(source: Source, type_number: int, count: int) -> dict[str, int]:
    """The few continents where most with this first type live, and how many do."""
    return continents(source).with_names(
        source.rows(_CONTINENTS_OF, number=type_number, count=count)
    )


def _all_of(source: Source, table: type[Continent | PokemonType]) -> list[SpeciesGroup]:
    columns = [column for column in table.__table__.columns if column.name in SpeciesGroup._fields]
    rows = source.rows(select(*columns).where(here(table)).order_by(table.number))
    return [SpeciesGroup(**row._asdict()) for row in rows]
