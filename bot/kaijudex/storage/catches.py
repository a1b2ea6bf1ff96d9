"""Which species members have caught.

A catch is kept when its species leaves the Pokédex. It then counts for nothing until the species
comes back, so that nobody loses a tick for good or scores a species twice.
"""

from collections.abc import Mapping
from functools import partial
from random import Random

from sqlalchemy import Connection, Text, bindparam, delete, exists, func, select, text, update

from kaijudex.actor import Actor
from kaijudex.rules.names import identity
from kaijudex.rules.pokedex import Progress, draw_uncaught
from kaijudex.rules.species import Species
from kaijudex.storage import pokedex, scores
from kaijudex.storage.pokedex import StoredPokedex, listing, totals
from kaijudex.storage.pokedex.query_cache import here
from kaijudex_db.models.pokedex import Habitat, Pokemon
from kaijudex_db.models.scores import Catch, Score

_ADD = text("""
    INSERT INTO catches (server_id, user_id, species_identity)
    VALUES (:server_id, :user_id, :identity) ON CONFLICT DO NOTHING
""")
_CAUGHT = select(Catch.species_identity).where(
    Catch.server_id == bindparam("server_id"), Catch.user_id == bindparam("user_id")
)
_HAS = _CAUGHT.where(Catch.species_identity == bindparam("identity"))
_TOTAL = select(Score.species_caught).where(
    Score.server_id == bindparam("server_id"), Score.user_id == bindparam("user_id")
)
# Starts from the member's catches, so that its cost does not grow with the Pokédex.
_NUMBERS = _CAUGHT.with_only_columns(
    select(Pokemon.number)
    .where(here(Pokemon), Pokemon.identity == Catch.species_identity)
    .correlate(Catch)
    .scalar_subquery(),
    maintain_column_froms=True,
)
_IN_HABITATS = select(func.count()).where(here(Habitat), Habitat.pokemon_number.in_(_NUMBERS))
_ON_ONE_CONTINENT = _IN_HABITATS.where(Habitat.continent_number == bindparam("continent"))
_BY_CONTINENT = _IN_HABITATS.with_only_columns(Habitat.continent_number, func.count()).group_by(
    Habitat.continent_number
)
_OF_TYPE = select(func.count()).where(
    here(Pokemon),
    Pokemon.number.in_(_NUMBERS),
    # As one expression, or the database would go through all of the type, and not the catches.
    bindparam("type", type_=Text).in_([Pokemon.type, func.coalesce(Pokemon.second_type, "")]),
)


def record(db: Connection, actor: Actor, species: Species) -> bool:
    """Count a species of the Pokédex in use as caught. True if it is new to the member."""
    if is_new := bool(db.execute(_ADD, {**actor.ids, "identity": identity(species.name)}).rowcount):
        scores.add(db, actor, species_caught=1)
    return is_new


def record_absent(db: Connection, actor: Actor, name: str) -> None:
    """A species that has left the Pokédex. It counts if it comes back."""
    db.execute(_ADD, {**actor.ids, "identity": identity(name)})


def has(db: Connection, actor: Actor, species_identity: str) -> bool:
    return db.scalar(_HAS, {**actor.ids, "identity": species_identity}) is not None


def identities(db: Connection, actor: Actor) -> frozenset[str]:
    return frozenset(db.scalars(_CAUGHT, actor.ids).all())


def total(db: Connection, actor: Actor) -> int:
    """The leaderboard's own figure, so that the two cannot differ."""
    return db.scalar(_TOTAL, actor.ids) or 0


def on_continent(in_use: StoredPokedex, actor: Actor, number: int) -> int:
    return in_use.rows(_ON_ONE_CONTINENT, **actor.ids, continent=number)[0][0]


def by_continent(in_use: StoredPokedex, actor: Actor) -> dict[int, int]:
    """How many the member has caught on each continent where they have any, by its number."""
    return dict(in_use.rows(_BY_CONTINENT, **actor.ids))


def of_type(in_use: StoredPokedex, actor: Actor, type: str) -> int:
    """How many the member has caught that have this type, first or second."""
    return in_use.rows(_OF_TYPE, **actor.ids, type=type)[0][0]


def progress(db: Connection, actor: Actor, continent: str | None = None) -> Progress:
    """On one continent, or in the whole Pokédex."""
    in_use = pokedex.in_use(db, actor.server_id)
    if continent is None:
        return Progress(total(db, actor), in_use.size)
    if (place := totals.continents(in_use).get(continent)) is None:
        return Progress(0, 0)
    return Progress(on_continent(in_use, actor, place.number), place.total)


def pick_uncaught(db: Connection, actor: Actor, continent: str, rng: Random) -> Species | None:
    """A species that the member lacks: from the continent if it has one, else from anywhere."""
    in_use, caught = pokedex.in_use(db, actor.server_id), identities(db, actor)
    drawn = None
    if place := totals.continents(in_use).get(continent):
        residents = partial(listing.residents, in_use, place.number)
        drawn = draw_uncaught(residents, place.total, caught, rng)
    drawn = drawn or draw_uncaught(partial(listing.in_order, in_use), in_use.size, caught, rng)
    return in_use.whole(drawn) if drawn else None


def rename_species(db: Connection, server_id: int, old: str, new: str) -> None:
    """A member may also hold a catch from an earlier species of the new name. The two merge."""
    if identity(old) != identity(new):
        of_old = (Catch.server_id == server_id, Catch.species_identity == identity(old))
        with_new = select(Catch.user_id).filter_by(
            server_id=server_id, species_identity=identity(new)
        )
        db.execute(delete(Catch).where(*of_old, Catch.user_id.in_(with_new.correlate(None))))
        db.execute(update(Catch).where(*of_old).values(species_identity=identity(new)))


def count_under_old_names(db: Connection, server_id: int, renamed: Mapping[str, str]) -> None:
    """All holders are read before any is added, as one species may have taken another's name."""
    holders = select(Catch.user_id).filter_by(server_id=server_id)
    rows = [
        {"server_id": server_id, "user_id": user_id, "identity": identity(old)}
        for old, new in renamed.items()
        for user_id in db.scalars(holders.filter_by(species_identity=identity(new)))
    ]
    if rows:
        db.execute(_ADD, rows)


def recount_holders(db: Connection, server_id: int, pokedex_id: int, name: str) -> None:
    """After a species of this name has come into the Pokédex, or left it."""
    holds_it = exists().where(
        Catch.server_id == Score.server_id,
        Catch.user_id == Score.user_id,
        Catch.species_identity == identity(name),
    )
    scores.recount_species(db, pokedex_id, Score.server_id == server_id, holds_it)
