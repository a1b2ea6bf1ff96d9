"""Reading some of a Pokédex's species, always through an index."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

from sqlalchemy import (
    Dialect,
    Select,
    Text,
    TypeDecorator,
    bindparam,
    cast,
    func,
    select,
    type_coerce,
)

from kaijudex.rules.own_types import in_world
from kaijudex.rules.pokedex import SpeciesGroup
from kaijudex.rules.species import ListedSpecies, Rarity, Species
from kaijudex.storage.pokedex import art, totals
from kaijudex.storage.pokedex.query_cache import Source, cached, here
from kaijudex.storage.pokedex.rows import from_lines
from kaijudex_db.models.pokedex import Continent, Habitat, Pokemon

_AT_ONCE = 500


class _ReadWith(TypeDecorator[Any]):
    """Text that a function turns into the rules' value, as each row is fetched."""

    impl = Text
    cache_ok = True

    def __init__(self, read: Callable[[Any], object]) -> None:
        super().__init__()
        self.read = read

    def process_result_value(self, value: str | None, dialect: Dialect) -> object:
        return self.read(value)


_DERIVED: dict[str, Any] = {
    "art": art.KEY_OF_SPECIES,
    "rarity": type_coerce(Pokemon.rarity, _ReadWith(Rarity)),
    "evolves_into": type_coerce(Pokemon.evolves_into, _ReadWith(from_lines)),
}
_COLUMNS = [_DERIVED[f] if f in _DERIVED else getattr(Pokemon, f) for f in ListedSpecies._fields]
_ALL = select(*_COLUMNS).where(here(Pokemon)).order_by(Pokemon.number)
_NAMED = _ALL.where(Pokemon.identity.in_(bindparam("identities", expanding=True))).order_by(None)
_IN_ORDER = _ALL.offset(bindparam("start")).limit(bindparam("count"))
_FIRST_TYPE = _IN_ORDER.where(Pokemon.type == bindparam("type"))
_SECOND_TYPE = _IN_ORDER.where(Pokemon.second_type == bindparam("type"))
_RESIDENTS = _ALL.where(
    Pokemon.number.in_(
        select(Habitat.pokemon_number)
        .where(here(Habitat), Habitat.continent_number == bindparam("continent"))
        .order_by(Habitat.type_number, Habitat.pokemon_number)
        .offset(bindparam("start"))
        .limit(bindparam("count"))
    )
)
_HOMES_OF_ONE = (
    select(Continent.name)
    .join(Pokemon.habitats)
    .join(Habitat.continent)
    .where(here(Pokemon), Pokemon.number == bindparam("number"))
    .order_by(Habitat.position)
)
# One row for each species, and not for each habitat: a Pokédex may have two million of those.
_HOMES = (
    select(
        Habitat.pokemon_number,
        func.aggregate_strings(cast(Habitat.position, Text), " "),
        func.aggregate_strings(cast(Habitat.continent_number, Text), " "),
    )
    .where(here(Habitat), Habitat.pokemon_number.in_(bindparam("numbers", expanding=True)))
    .group_by(Habitat.pokemon_number)
)


def numbered(source: Source, number: int) -> ListedSpecies | None:
    return next(iter(_listed(source, _ALL.where(Pokemon.number == number))), None)


@cached
def named(source: Source, identities: tuple[str, ...]) -> dict[str, ListedSpecies | None]:
    """By identity, with None for those that the Pokédex lacks."""
    found = _listed(source, _NAMED, identities=identities) if identities else []
    return dict.fromkeys(identities) | {one.identity: one for one in found}


@cached
def in_order(source: Source, start: int, count: int) -> list[ListedSpecies]:
    return _listed(source, _IN_ORDER, start=start, count=count)


@cached
def residents(source: Source, continent_number: int, start: int, count: int) -> list[ListedSpecies]:
    """A stretch of the continent's list, which runs type by type. It comes in the file's order."""
    return _listed(source, _RESIDENTS, continent=continent_number, start=start, count=count)


@cached
def of_type(source: Source, type: SpeciesGroup, start: int, count: int) -> list[ListedSpecies]:
    """A stretch of those who have the type first, followed by those who have it second."""
    found = []
    if start < type.total:
        found += _listed(source, _FIRST_TYPE, type=type.name, start=start, count=count)
    if type.second_total and len(found) < count:
        start, count = max(start - type.total, 0), count - len(found)
        found += _listed(source, _SECOND_TYPE, type=type.name, start=start, count=count)
    return found


@cached
def homes_of(source: Source, number: int) -> tuple[str, ...]:
    return tuple(row.name for row in source.rows(_HOMES_OF_ONE, number=number))


def homes(source: Source, numbers: Sequence[int]) -> dict[int, tuple[str, ...]]:
    """The continents of each species, by its number."""
    by_number = totals.continents(source).by_number
    found = {}
    for start in range(0, len(numbers), _AT_ONCE):
        for number, positions, continents in source.rows(
            _HOMES, numbers=numbers[start : start + _AT_ONCE]
        ):
            ordered = sorted(zip(map(int, positions.split()), continents.split(), strict=True))
            found[number] = tuple([by_number[int(continent)].name for _, continent in ordered])
    return found


def count_habitats(source: Source, numbers: Sequence[int]) -> int:
    theirs = (Habitat.pokedex_id == source.id, Habitat.pokemon_number.in_(numbers))
    return source.db.execute(select(func.count()).where(*theirs)).scalar_one()


def evolutions(source: Source) -> dict[str, tuple[str, ...]]:
    """What each species that evolves can become. It reads them all, so it is for edits only."""
    lists = _ALL.with_only_columns(Pokemon.name, Pokemon.evolves_into)
    rows = source.rows(lists.where(Pokemon.evolves_into.is_not(None)))
    return {row.name: from_lines(row.evolves_into) for row in rows}


def stream(source: Source) -> Iterator[Species]:
    """Every species in the file's order, holding only a few at a time."""
    after = 0
    while rows := _listed(source, _ALL.where(Pokemon.number > after).limit(_AT_ONCE)):
        continents = homes(source, [row.number for row in rows])
        yield from (row.living_in(continents[row.number]) for row in rows)
        after = rows[-1].number


def _listed(
    source: Source, rows: Select[*tuple[Any, ...]], **values: object
) -> list[ListedSpecies]:
    listed = list(map(ListedSpecies._make, source.rows(rows, **values)))
    if not source.plays_as:
        return listed
    typed = cache(lambda name: name and in_world(name, source.plays_as))
    return [s._replace(type=typed(s.type), second_type=typed(s.second_type)) for s in listed]
