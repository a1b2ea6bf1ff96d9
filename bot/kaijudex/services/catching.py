"""Catching a Pokémon, which becomes a monster."""

from dataclasses import dataclass

from sqlalchemy import insert

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.rules.monster import Monster
from kaijudex.rules.names import identity
from kaijudex.rules.owned_monster import OwnedMonster, default_name
from kaijudex.rules.pokedex import Continent
from kaijudex.rules.species import Species
from kaijudex.services.pokedex.lookups import Collection, collection_of
from kaijudex.storage import allowances, monsters, scores, servers
from kaijudex.storage.store import Store
from kaijudex.wording.unknown_names import CONTINENT
from kaijudex_db.models import Catch


@dataclass(frozen=True)
class Caught:
    monster: OwnedMonster
    continent: Continent
    collection: Collection
    is_new_species: bool
    catches_left: int


def catch(store: Store, actor: Actor, continent_name: str) -> Caught:
    with store.writing_once(actor) as db:
        settings = servers.settings_of(db, actor.server_id)
        catches = allowances.per_day(actor, settings, "catch", settings.catches)
        pokedex = store.pokedexes.of(db, actor.server_id)
        continent = pokedex.continents[CONTINENT.find(pokedex.continent_names, continent_name)]
        monsters.require_room(db, actor)
        if not catches.use(db):
            raise Refusal(
                f"You have made today's {catches.limit} catches. More come at midnight UTC.",
                NextStep("Until then, train with", "monster fight"),
            )
        species = actor.rng().choice(continent.pokemon)
        others = monsters.all_of(db, actor)
        wild = Monster(default_name(species["name"], others), type=species["type"])
        monster = monsters.add(
            db,
            actor,
            wild,
            is_active=not others,
            species=Species(species["name"], species["type"], ()),
        )

        before = collection_of(db, pokedex, actor)
        if is_new := not before.has(species):
            db.execute(insert(Catch), {**actor.ids, "species_identity": identity(species["name"])})
            scores.add(db, actor, species_caught=1)
        collection = Collection(pokedex, before.caught | {species["name"]})
        return Caught(monster, continent, collection, is_new, catches.left(db))
