"""Answers without pages, for an export and for the command line."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kaijudex.actor import Actor
from kaijudex.formats.pokedex.writer import write_pokedex
from kaijudex.rules.pokedex import Record
from kaijudex.rules.species import ListedSpecies, Species
from kaijudex.storage.pokedex import StoredPokedex, in_use, listing, totals
from kaijudex.storage.store import Store


class Listing(NamedTuple):
    """A continent with its counts by type, or a type with its counts by continent."""

    name: str
    counts: dict[str, int]
    pokemon: list[Record]


def all_species(store: Store, actor: Actor) -> list[Species]:
    with store.reading(actor) as db:
        return list(listing.stream(in_use(db, actor.server_id)))


def export(store: Store, actor: Actor) -> bytes:
    return write_pokedex(all_species(store, actor))


def continent(store: Store, actor: Actor, typed: str) -> Listing:
    with store.reading(actor) as db:
        pokedex = in_use(db, actor.server_id)
        place = totals.continents(pokedex).find(typed)
        residents = _records(pokedex, listing.residents(pokedex, place.number, 0, place.total))
        return Listing(place.name, dict(totals.types_on(pokedex, place.number)), residents)


def of_type(store: Store, actor: Actor, typed: str) -> tuple[Listing, list[Record]]:
    """Those that have the type first, and those that have it second."""
    with store.reading(actor) as db:
        pokedex = in_use(db, actor.server_id)
        type = totals.find_type(pokedex, typed)
        records = _records(pokedex, listing.of_type(pokedex, type, 0, type.members))
    first, second = records[: type.total], records[type.total :]
    homes = Counter(home for record in first for home in record["locations"])
    return Listing(type.name, dict(homes.most_common()), first), second


def world(store: Store, actor: Actor) -> dict[str, dict[str, int]]:
    """Each continent's counts by type."""
    with store.reading(actor) as db:
        pokedex = in_use(db, actor.server_id)
        places = totals.continents(pokedex)
        return {place.name: dict(totals.types_on(pokedex, place.number)) for place in places}


def _records(pokedex: StoredPokedex, entries: Sequence[ListedSpecies]) -> list[Record]:
    homes = listing.homes(pokedex, [entry.number for entry in entries])
    return [Record(name=e.name, type=e.type, locations=list(homes[e.number])) for e in entries]
