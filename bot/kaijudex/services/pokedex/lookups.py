"""Questions to a server's Pokédex. Each reads no more than its answer shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from kaijudex.actor import Actor
from kaijudex.rules.elements import types_with_edge
from kaijudex.rules.paging import Paging
from kaijudex.rules.pokedex import Progress, SpeciesGroup
from kaijudex.rules.species import ListedSpecies, Look, Species, capitalised
from kaijudex.storage import catches
from kaijudex.storage.pokedex import StoredPokedex, in_use, listing, search, totals
from kaijudex.storage.store import Store
from kaijudex.wording.types import type_name

# About what a screen holds of short names, where the heading of a type takes the room of two.
MAX_NAMES_ON_A_SCREEN = 450
RESIDENTS_A_PAGE = 50
OF_A_TYPE_A_PAGE = 20
CONTINENTS_A_PAGE = 8
_MAX_CONTINENTS_OF_A_TYPE = 8
_MAX_STEPS_SHOWN = 3
_MAX_BRANCHES_SHOWN = 10


@dataclass(frozen=True)
class ContinentPage:
    continent: SpeciesGroup
    types: Mapping[str, int]
    """In the order in which the pages go through them."""
    residents: Sequence[ListedSpecies]
    """All of them if they might fit one screen, and otherwise the page's."""
    paging: Paging
    caught: frozenset[str]
    """The identities of all that the member has caught."""
    caught_here: int
    continents: Sequence[SpeciesGroup]


@dataclass(frozen=True)
class TypePage:
    type: SpeciesGroup
    continents: Mapping[str, int]
    """Those where most of the type live."""
    members: Sequence[tuple[ListedSpecies, tuple[str, ...]]]
    """Each with its continents."""
    paging: Paging
    caught: frozenset[str]
    caught_here: int


@dataclass(frozen=True)
class Profile:
    """One species, with all that its screen shows."""

    species: Species
    look: Look
    line: Sequence[Sequence[str]]
    """Shown names, stage by stage: those it comes from, itself, and those it can become."""
    place_in_line: int
    odds: Mapping[str, float]
    """For each of its continents, the chance that a catch there is this species."""
    is_caught: bool
    weak_to: Sequence[str]
    """The world's types that have the edge over it."""


@dataclass(frozen=True)
class WorldPage:
    progress: Progress
    continents: Sequence[SpeciesGroup]
    types_in_all: int
    types: Mapping[str, Mapping[str, int]]
    """The counts of the page's continents, and of the largest, which the map shows."""
    paging: Paging
    caught: Mapping[int, int]
    """By each continent's number."""


def continent(
    store: Store, actor: Actor, wanted: str | int, page: int = 0, member_id: int | None = None
) -> ContinentPage:
    """`wanted` is a typed name or a fingerprint. The catches are the member's, or the actor's."""
    with store.reading(actor) as db:
        pokedex, member = in_use(db, actor.server_id), _member(actor, member_id)
        continents = totals.continents(pokedex)
        place, caught = continents.find(wanted), catches.identities(db, member)
        paging = Paging.within(place.total, RESIDENTS_A_PAGE, page)
        types = totals.types_on(pokedex, place.number)
        if place.total + 2 * len(types) <= MAX_NAMES_ON_A_SCREEN:
            residents = listing.residents(pokedex, place.number, 0, place.total)
            here = sum(entry.identity in caught for entry in residents) if caught else 0
        else:
            types = {t.name: types[t.name] for t in totals.types(pokedex) if t.name in types}
            residents = listing.residents(pokedex, place.number, paging.start, paging.size)
            here = catches.on_continent(pokedex, member, place.number) if caught else 0
        return ContinentPage(place, types, residents, paging, caught, here, list(continents))


def of_type(
    store: Store, actor: Actor, wanted: str | int, page: int = 0, member_id: int | None = None
) -> TypePage:
    with store.reading(actor) as db:
        pokedex, member = in_use(db, actor.server_id), _member(actor, member_id)
        type = totals.find_type(pokedex, wanted)
        paging = Paging.within(type.members, OF_A_TYPE_A_PAGE, page)
        entries = listing.of_type(pokedex, type, paging.start, paging.size)
        homes = listing.homes(pokedex, [entry.number for entry in entries])
        caught = catches.identities(db, member)
        return TypePage(
            type,
            totals.continents_of(pokedex, type.number, _MAX_CONTINENTS_OF_A_TYPE),
            [(entry, homes[entry.number]) for entry in entries],
            paging,
            caught,
            catches.of_type(pokedex, member, type.name) if caught else 0,
        )


def pokemon(store: Store, actor: Actor, typed: str) -> Profile:
    with store.reading(actor) as db:
        pokedex = in_use(db, actor.server_id)
        row = pokedex.find_row(typed)
        species, continents = pokedex.whole(row), totals.continents(pokedex).by_name
        earlier, later = _earlier(pokedex, row), _later(pokedex, row)
        return Profile(
            species,
            row.look,
            [*earlier, [species.shown_name], *later],
            len(earlier),
            {name: species.rarity.weight / continents[name].weight for name in species.continents},
            catches.has(db, actor, row.identity),
            types_with_edge(*species.types, among=totals.types(pokedex).by_name),
        )


def world(
    store: Store, actor: Actor, on_the_map: int, page: int = 0, member_id: int | None = None
) -> WorldPage:
    """`on_the_map` is how many continents the map has room for."""
    with store.reading(actor) as db:
        pokedex, member = in_use(db, actor.server_id), _member(actor, member_id)
        continents = list(totals.continents(pokedex))
        paging = Paging.within(len(continents), CONTINENTS_A_PAGE, page)
        shown = continents[paging.start : paging.start + paging.size]
        largest = sorted(continents, key=lambda place: -place.total)[:on_the_map]
        caught = catches.total(db, member)
        return WorldPage(
            Progress(caught, pokedex.size),
            continents,
            sum(type.total > 0 for type in totals.types(pokedex)),
            {place.name: totals.types_on(pokedex, place.number) for place in (*largest, *shown)},
            paging,
            catches.by_continent(pokedex, member) if caught else {},
        )


def suggest_pokemon(store: Store, actor: Actor, typed: str, limit: int) -> dict[str, str]:
    """The nearest names, each with its label."""
    with store.reading(actor) as db:
        return search.suggest(in_use(db, actor.server_id), typed, limit)


def suggest_continents(store: Store, actor: Actor, typed: str, limit: int) -> dict[str, str]:
    with store.reading(actor) as db:
        names = totals.continents(in_use(db, actor.server_id)).names
    return {name: capitalised(name) for name in names.suggest(typed, limit)}


def suggest_types(store: Store, actor: Actor, typed: str, limit: int) -> dict[str, str]:
    with store.reading(actor) as db:
        types = totals.type_index(in_use(db, actor.server_id))
    return {type: type_name(type) for type in types.suggest(typed, limit)}


def _member(actor: Actor, member_id: int | None) -> Actor:
    return actor if member_id is None else actor.other_member(member_id)


def _earlier(pokedex: StoredPokedex, row: ListedSpecies) -> list[list[str]]:
    stages: list[list[str]] = []
    while row.evolves_from and len(stages) < _MAX_STEPS_SHOWN:
        (row,) = pokedex.rows_among([row.evolves_from]).values()
        stages.insert(0, [row.shown_name])
    return stages


def _later(pokedex: StoredPokedex, row: ListedSpecies) -> list[list[str]]:
    stages: list[list[str]] = []
    rows = [row]
    while len(stages) < _MAX_STEPS_SHOWN:
        if not (names := [name for one in rows for name in one.evolves_into]):
            break
        rows = list(pokedex.rows_among(names[:_MAX_BRANCHES_SHOWN]).values())
        stages.append([one.shown_name for one in rows] + ["…"] * bool(names[_MAX_BRANCHES_SHOWN:]))
    return stages
