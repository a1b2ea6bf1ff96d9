"""Which species members have caught.

A catch is kept when its species leaves the Pokédex. It then counts for nothing until the species
comes back, so that nobody loses a tick for good or scores a species twice.
"""

from collections.abc import Mapping
from random import Random

from sqlalchemy import Connection, bindparam, delete, select, text, update

from kaijudex.actor import Actor
from kaijudex.rules.names import identity
from kaijudex.rules.species import Species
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
_HAS = _CAUGHT.where(Catch.species_identity == bindparam("identity"))


def record(db: Connection, actor: Actor, species: Species) -> bool:
    """Counts a species of the Pokédex in use as caught, and says whether it is new."""
    if is_new := bool(db.execute(_ADD, {**actor.ids, "identity": identity(species.name)}).rowcount):
        leaderboard.add(db, actor, species_caught=1)
    return is_new


def record_absent(db: Connection, actor: Actor, name: str) -> None:
    """Records a species that has left the Pokédex, which counts if it comes back."""
    db.execute(_ADD, {**actor.ids, "identity": identity(name)})


def has(db: Connection, actor: Actor, species_identity: str) -> bool:
    return db.scalar(_HAS, {**actor.ids, "identity": species_identity}) is not None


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


def pick_uncaught(db: Connection, actor: Actor, continent: str, rng: Random) -> Species | None:
    """Draws a species that the member lacks, from the continent if it has one."""
    return pokedex.in_use(db, actor.server_id).pick_uncaught(identities(db, actor), continent, rng)


def rename_species(db: Connection, server_id: int, old: str, new: str) -> None:
    """Moves catches to a new name, and merges them with any that members already have under it."""
    if identity(old) != identity(new):
        of_old = (Catch.server_id == server_id, Catch.species_identity == identity(old))
        with_new = select(Catch.user_id).filter_by(
            server_id=server_id, species_identity=identity(new)
        )
        db.execute(delete(Catch).where(*of_old, Catch.user_id.in_(with_new.correlate(None))))
        db.execute(update(Catch).where(*of_old).values(species_identity=identity(new)))


def count_under_old_names(db: Connection, server_id: int, renamed: Mapping[str, str]) -> None:
    """Gives the holders of each renamed species a catch under its old name too."""
    holders = select(Catch.user_id).filter_by(server_id=server_id)
    # All are read before any is added, since one species may have taken another's name.
    rows = [
        {"server_id": server_id, "user_id": user_id, "identity": identity(old)}
        for old, new in renamed.items()
        for user_id in db.scalars(holders.filter_by(species_identity=identity(new)))
    ]
    if rows:
        db.execute(_ADD, rows)
