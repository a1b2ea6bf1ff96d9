"""Open challenges into their table and out again."""

from typing import Any

from sqlalchemy import Connection, Row, Select, delete, insert, select, update

from kaijudex.actor import Actor
from kaijudex.language import current_language
from kaijudex.rules.fights import TIME_TO_ANSWER, OpenChallenge, Side
from kaijudex.rules.own_types import types_in_world
from kaijudex.rules.owned_monster import OwnedMonster, level_of
from kaijudex.rules.species import Look
from kaijudex.storage.pokedex import PLAYS_AS
from kaijudex_db.models import Challenge


def find(db: Connection, actor: Actor, **columns: int) -> OpenChallenge | None:
    """The open challenge with these values, in the actor's server."""
    return next(iter(_all_open(db, actor, select(Challenge).filter_by(**columns))), None)


def involving(db: Connection, actor: Actor) -> list[OpenChallenge]:
    """The open challenges to the member, and then those from them."""
    is_own = Challenge.challenger_id == actor.user_id
    theirs = select(Challenge).where(is_own | (Challenge.opponent_id == actor.user_id))
    return _all_open(db, actor, theirs.order_by(is_own, Challenge.id))


def put(
    db: Connection, actor: Actor, opponent_id: int, monster: OwnedMonster
) -> tuple[OpenChallenge, bool]:
    """The challenge, and whether it is new. An open one keeps its id, which its buttons hold."""
    copy = {
        "monster_id": monster.id,
        "name": monster.shown_name,
        "type": monster.type,
        "second_type": monster.second_type,
        "exp": monster.exp,
        "attacks": monster.attacks,
        "species": monster.shown_species,
        "family": monster.species and monster.look.family,
        "stage": monster.look.stage,
        "body": monster.body,
        "colour": monster.colour,
        "art": monster.look.art,
        "is_shiny": monster.look.is_shiny,
    }
    if still_open := find(db, actor, challenger_id=actor.user_id, opponent_id=opponent_id):
        renewed = update(Challenge).filter_by(id=still_open.id).values(copy)
        return _challenge(db.execute(renewed.returning(Challenge)).one(), monster.types), False
    new = insert(Challenge).values(
        server_id=actor.server_id,
        challenger_id=actor.user_id,
        opponent_id=opponent_id,
        seed=actor.seed,
        language=current_language(),
        expires_at=actor.now + TIME_TO_ANSWER,
        **copy,
    )
    return _challenge(db.execute(new.returning(Challenge)).one(), monster.types), True


def remove(db: Connection, challenge: OpenChallenge) -> None:
    db.execute(delete(Challenge).filter_by(id=challenge.id))


def _all_open(db: Connection, actor: Actor, wanted: Select[Any]) -> list[OpenChallenge]:
    # Releasing a monster empties its id here, which ends its challenges.
    is_open = (Challenge.expires_at > actor.now) & Challenge.monster_id.is_not(None)
    found = wanted.filter_by(server_id=actor.server_id).where(is_open).add_columns(PLAYS_AS)
    return [
        _challenge(row, types_in_world(row.type, row.second_type, row.plays_as or {}))
        for row in db.execute(found, {"server_id": actor.server_id})
    ]


def _challenge(row: Row[Any], types: tuple[str, ...]) -> OpenChallenge:
    drawn = {"body": row.body, "colour": row.colour, "art": row.art, "is_shiny": row.is_shiny}
    look = Look(row.species, types, row.family, row.stage, **drawn) if row.species else None
    level = level_of(row.exp)
    side = Side(row.challenger_id, row.name, types, level, row.monster_id, look, row.attacks)
    return OpenChallenge(
        row.id, row.challenger_id, row.opponent_id, row.expires_at, row.language, side, row.seed
    )
