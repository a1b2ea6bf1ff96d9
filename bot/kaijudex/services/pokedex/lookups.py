"""Questions to a server's Pokédex."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, select

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.formats.pokedex.reader import write_pokedex
from kaijudex.rules.fingerprints import fingerprint
from kaijudex.rules.names import identity, tidy
from kaijudex.rules.pokedex import Continent, Pokedex, PokemonType, Record, count_types
from kaijudex.rules.route import Route, plan_route
from kaijudex.storage.store import Store
from kaijudex.wording.unknown_names import CONTINENT, POKEMON, TYPE
from kaijudex_db.models import Catch

MAX_NAMES = 200

_CAUGHT = select(Catch.species_identity).where(
    Catch.server_id == bindparam("server_id"), Catch.user_id == bindparam("user_id")
)


@dataclass(frozen=True)
class Collection:
    """A server's Pokédex, and which of it one member has caught."""

    pokedex: Pokedex
    caught: frozenset[str]

    def has(self, record: Record) -> bool:
        return record["name"] in self.caught

    def count(self, records: Sequence[Record]) -> int:
        return sum(map(self.has, records)) if self.caught else 0


def current(store: Store, actor: Actor) -> Pokedex:
    with store.reading(actor) as db:
        return store.pokedexes.of(db, actor.server_id)


def collection_of(db: Connection, pokedex: Pokedex, actor: Actor) -> Collection:
    names = (pokedex.pokemon_names.get(species) for species in db.scalars(_CAUGHT, actor.ids).all())
    return Collection(pokedex, frozenset(filter(None, names)))


def continent(store: Store, actor: Actor, name: str) -> tuple[Continent, Collection]:
    collection = _collection(store, actor)
    pokedex = collection.pokedex
    return pokedex.continents[CONTINENT.find(pokedex.continent_names, name)], collection


def pokemon(store: Store, actor: Actor, name: str) -> tuple[Record, Collection]:
    collection = _collection(store, actor)
    pokedex = collection.pokedex
    return pokedex.records[POKEMON.find(pokedex.pokemon_names, name)], collection


def of_type(store: Store, actor: Actor, name: str) -> tuple[PokemonType, Collection]:
    collection = _collection(store, actor)
    pokedex = collection.pokedex
    return pokedex.types[TYPE.find(pokedex.type_names, name)], collection


def world(store: Store, actor: Actor) -> tuple[list[Continent], Collection]:
    collection = _collection(store, actor)
    return list(collection.pokedex.continents.values()), collection


def name_with(store: Store, actor: Actor, wanted_fingerprint: int) -> str:
    """The continent or type that has this fingerprint."""
    pokedex = current(store, actor)
    for name in (*pokedex.continents, *pokedex.types):
        if fingerprint(name) == wanted_fingerprint:
            return name
    raise Refusal(
        "That is no longer in this server's Pokédex.", NextStep("See what is with", "pokedex world")
    )


def export(store: Store, actor: Actor) -> bytes:
    return write_pokedex(current(store, actor).records)


def count(store: Store, actor: Actor, names: Sequence[str]) -> dict[str, int]:
    pokedex = current(store, actor)
    return count_types(pokedex.records, [record["name"] for record in _named(pokedex, names)])


def route(store: Store, actor: Actor, names: Sequence[str]) -> Route:
    wanted = {
        record["name"]: record["locations"] for record in _named(current(store, actor), names)
    }
    return plan_route(wanted)


def _collection(store: Store, actor: Actor) -> Collection:
    with store.reading(actor) as db:
        return collection_of(db, store.pokedexes.of(db, actor.server_id), actor)


def _named(pokedex: Pokedex, texts: Sequence[str]) -> list[Record]:
    """Each text holds one name, or several with commas between them."""
    names = [name for text in texts for name in _split(text, pokedex)]
    if not names:
        raise Refusal("Name at least one Pokémon, with commas between them.")
    if len(names) > MAX_NAMES:
        raise Refusal(f"That is over the limit of {MAX_NAMES} names. Give fewer.")
    return [pokedex.records[POKEMON.find(pokedex.pokemon_names, name)] for name in names]


def _split(text: str, pokedex: Pokedex) -> list[str]:
    """A name may itself hold a comma, so two pieces that make a known name stay together."""
    names: list[str] = []
    for piece in filter(identity, text.split(",")):
        if names and f"{names[-1]},{piece}" in pokedex.pokemon_names:
            names[-1] += f",{piece}"
        else:
            names.append(piece)
    return [tidy(name) for name in names]
