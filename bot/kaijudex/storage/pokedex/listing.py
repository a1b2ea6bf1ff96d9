"""Reading some of a Pokédex's species, always through an index."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Text, bindparam, cast, func, select

from kaijudex.rules.species import Species, shown_name
from kaijudex.storage.pokedex import totals
from kaijudex.storage.pokedex.query_cache import Source, cached, here
from kaijudex.storage.pokedex.rows import PokemonRow, from_lines
from kaijudex_db.models.pokedex import Habitat, Pokemon

_AT_ONCE = 500


class Entry(NamedTuple):
    """As much of a species as a list shows."""

    number: int
    name: str
    identity: str
    shown_as: str | None
    type: str
    rarity: str

    @property
    def shown_name(self) -> str:
        return shown_name(self.name, self.shown_as)


_ROWS = select(*(getattr(Pokemon, name) for name in PokemonRow._fields)).where(here(Pokemon))
_NAMED = _ROWS.where(Pokemon.identity.in_(bindparam("identities", expanding=True)))
_NUMBERED = _ROWS.where(Pokemon.number == bindparam("number"))
_AFTER = _ROWS.where(Pokemon.number > bindparam("after")).order_by(Pokemon.number).limit(_AT_ONCE)

_ENTRIES = select(*(getattr(Pokemon, name) for name in Entry._fields)).where(here(Pokemon))
_IN_ORDER = _ENTRIES.order_by(Pokemon.number).offset(bindparam("start")).limit(bindparam("count"))
_FIRST_TYPE = _IN_ORDER.where(Pokemon.type == bindparam("type"))
_SECOND_TYPE = _IN_ORDER.where(Pokemon.second_type == bindparam("type"))
_RESIDENTS = _ENTRIES.where(
    Pokemon.number.in_(
        select(Habitat.pokemon_number)
        .where(here(Habitat), Habitat.continent_number == bindparam("continent"))
        .order_by(Habitat.type_number, Habitat.pokemon_number)
        .offset(bindparam("start"))
        .limit(bindparam("count"))
    )
).order_by(Pokemon.number)

_HOMES_OF_ONE = (
    select(Habitat.continent_number)
    .where(here(Habitat), Habitat.pokemon_number == bindparam("number"))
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
_HABITATS = select(func.count()).where(
    here(Habitat), Habitat.pokemon_number.in_(bindparam("numbers", expanding=True))
)
_EVOLUTIONS = (
    select(Pokemon.name, Pokemon.evolves_into)
    .where(here(Pokemon), Pokemon.evolves_into.is_not(None))
    .order_by(Pokemon.number)
)


def numbered(source: Source, number: int) -> PokemonRow | None:
    return next(map(PokemonRow._make, source.rows(_NUMBERED, number=number)), None)


@cached
def named(source: Source, identities: tuple[str, ...]) -> dict[str, PokemonRow]:
    """By identity. Those that the Pokédex lacks are left out."""
    rows = source.rows(_NAMED, identities=identities) if identities else []
    return {row.identity: row for row in map(PokemonRow._make, rows)}


@cached
def in_order(source: Source, start: int, count: int) -> list[Entry]:
    return list(map(Entry._make, source.rows(_IN_ORDER, start=start, count=count)))


@cached
def residents(source: Source, continent_number: int, start: int, count: int) -> list[Entry]:
    """A stretch of the continent's list, which runs type by type. It comes in the file's order."""
    rows = source.rows(_RESIDENTS, continent=continent_number, start=start, count=count)
    return list(map(Entry._make, rows))


@cached
def of_type(source: Source, type: totals.TypeRow, start: int, count: int) -> list[Entry]:
    """A stretch of those who have the type first, followed by those who have it second."""
    rows: list[Sequence[object]] = []
    if start < type.total:
        rows += source.rows(_FIRST_TYPE, type=type.name, start=start, count=count)
    if type.second_total and len(rows) < count:
        start, count = max(start - type.total, 0), count - len(rows)
        rows += source.rows(_SECOND_TYPE, type=type.name, start=start, count=count)
    return list(map(Entry._make, rows))


@cached
def homes_of(source: Source, number: int) -> tuple[str, ...]:
    continents = totals.continents(source).by_number
    return tuple(continents[home].name for (home,) in source.rows(_HOMES_OF_ONE, number=number))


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
    return source.rows(_HABITATS, numbers=numbers)[0][0]


def evolutions(source: Source) -> dict[str, tuple[str, ...]]:
    """What each species that evolves can become. It reads them all, so it is for edits only."""
    return {name: from_lines(lines) for name, lines in source.rows(_EVOLUTIONS)}


def stream(source: Source) -> Iterator[Species]:
    """Every species in the file's order, holding only a few at a time."""
    after = 0
    while rows := list(map(PokemonRow._make, source.rows(_AFTER, after=after))):
        continents = homes(source, [row.number for row in rows])
        yield from (row.as_species(continents[row.number]) for row in rows)
        after = rows[-1].number
