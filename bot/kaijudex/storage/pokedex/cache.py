"""The whole Pokédex at once, for the callers that have yet to move to `in_use`."""

from sqlalchemy import Connection

from kaijudex.rules.pokedex import Pokedex, record_of
from kaijudex.storage.pokedex.reading import in_use


class PokedexCache:
    def of(self, db: Connection, server_id: int) -> Pokedex:
        return Pokedex({one.name: record_of(one) for one in in_use(db, server_id).all_species()})
