"""Which species members have caught.

A catch is kept when its species leaves the Pokédex. It then counts for nothing until the species
comes back, so that nobody loses a tick for good or scores a species twice.
"""

from sqlalchemy import Connection, bindparam, select, text

from kaijudex.actor import Actor
from kaijudex.rules.names import identity
from kaijudex.rules.world import Progress
from kaijudex.storage import leaderboard, pokedex
from kaijudex_db.models.monsters import Catch

_ADD = text("""
    INSERT INTO catches (server_id, user_id, species_identity)
    VALUES (:server_id, :user_id, :identity) ON CONFLICT DO NOTHING
""")
_CAUGHT = select(Catch.species_identity).where(
    Catch.server_id == bindparam("server_id"), Catch.user_id == bindparam("user_id")
)


def record(db: Connection, actor: Actor, name: str) -> bool:
    """Records a catch. Returns whether it adds to the member's count of species."""
    is_new = bool(db.execute(_ADD, {**actor.ids, "identity": identity(name)}).rowcount)
    if counts := is_new and pokedex.in_use(db, actor.server_id).species(name) is not None:
        leaderboard.add(db, actor, species_caught=1)
    return counts


def identities(db: Connection, actor: Actor) -> frozenset[str]:
    return frozenset(db.scalars(_CAUGHT, actor.ids).all())


def progress(db: Connection, actor: Actor, continent: str | None = None) -> Progress:
    """Counts the member's catches on one continent, or in the whole Pokédex."""
    world = pokedex.in_use(db, actor.server_id)
    caught = world.caught_species(identities(db, actor))
    if continent is None:
        return Progress(len(caught), len(world))
    if (place := world.continent(continent)) is None:
        return Progress(0, 0)
    return Progress(sum(place.name in one.continents for one in caught), len(place))
