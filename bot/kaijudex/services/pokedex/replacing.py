"""Putting another Pokédex in the place of a server's."""

from collections.abc import Callable, Sequence

from sqlalchemy import Connection

from kaijudex.actor import Actor
from kaijudex.errors import OutOfDate
from kaijudex.rules.pokedex import Difference, Record, Records, compare
from kaijudex.rules.species import Species
from kaijudex.storage import pokedex
from kaijudex.storage.pokedex import cache
from kaijudex.storage.store import Store


def require_permission(actor: Actor) -> None:
    actor.require_manager("change this server's Pokédex")


def difference(store: Store, actor: Actor, species: Sequence[Species]) -> tuple[Difference, int]:
    """How these differ from the Pokédex in use, and the version of it that was compared."""
    with store.reading(actor) as db:
        old = pokedex.in_use(db, actor.server_id)
        return compare(_records(old.all_species()), _records(species)), old.id


def replace(
    store: Store,
    actor: Actor,
    species: Sequence[Species],
    replaces: int,
    on_switch: Callable[[Connection], None] | None = None,
) -> None:
    """Replace the Pokédex, if it is still at the version that a preview compared with."""
    require_permission(actor)
    with store.writing_once(actor) as db:
        if on_switch:
            on_switch(db)
        if pokedex.in_use(db, actor.server_id).id != replaces:
            raise OutOfDate("The Pokédex has changed since you asked. Run the command again.")
        cache.replace(db, actor.server_id, _records(species))


def _records(species: Sequence[Species]) -> Records:
    return {
        one.name: Record(name=one.name, type=one.type, locations=list(one.continents))
        for one in species
    }
