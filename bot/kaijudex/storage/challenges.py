"""Open challenges into their table and out again."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, insert, select, update

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.rules.fight_result import Side, SpeciesLook
from kaijudex.rules.growth import level_of
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.rules.species import types_of
from kaijudex_db.models import Challenge

_TIME_TO_ANSWER = timedelta(days=1)

_OPEN = select(Challenge).where(
    Challenge.server_id == bindparam("server_id"),
    Challenge.expires_at > bindparam("now"),
    Challenge.monster_id.is_not(None),  # Releasing the monster ends its challenges.
)
_BY_ID = _OPEN.where(Challenge.id == bindparam("id"))
_BY_PAIR = _OPEN.where(
    Challenge.challenger_id == bindparam("user_id"),
    Challenge.opponent_id == bindparam("opponent_id"),
)
_BY_MONSTER = _OPEN.where(Challenge.monster_id == bindparam("monster_id"))


@dataclass(frozen=True)
class OpenChallenge:
    """The challenger's monster and the seed of the coin are secret until it is accepted."""

    id: int
    challenger_id: int
    opponent_id: int
    expires_at: datetime
    side: Side = field(repr=False)
    attacks: Mapping[str, int] = field(repr=False)
    seed: int = field(repr=False)


def require(db: Connection, actor: Actor, id: int) -> OpenChallenge:
    row = db.execute(_BY_ID, {"server_id": actor.server_id, "now": actor.now, "id": id}).first()
    if row is None:
        raise Refusal(
            "That challenge is over: it was answered, withdrawn or left for a day, "
            "or its monster was released.",
            NextStep("Start another with", "monster fight"),
        )
    return _challenge(row)


def is_in_challenge(db: Connection, member: Actor, monster_id: int) -> bool:
    values = {"server_id": member.server_id, "now": member.now, "monster_id": monster_id}
    return db.execute(_BY_MONSTER, values).first() is not None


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
    }
    pair = {**actor.ids, "opponent_id": opponent_id, "now": actor.now}
    if still_open := db.execute(_BY_PAIR, pair).first():
        renewed = update(Challenge).filter_by(id=still_open.id).values(copy)
        return _challenge(db.execute(renewed.returning(Challenge)).one()), False
    new = insert(Challenge).values(
        server_id=actor.server_id,
        challenger_id=actor.user_id,
        opponent_id=opponent_id,
        seed=actor.seed,
        expires_at=actor.now + _TIME_TO_ANSWER,
        **copy,
    )
    return _challenge(db.execute(new.returning(Challenge)).one()), True


def remove(db: Connection, challenge: OpenChallenge) -> None:
    db.execute(delete(Challenge).filter_by(id=challenge.id))


def _challenge(row: Row[Any]) -> OpenChallenge:
    types = types_of(row.type, row.second_type)
    species_look = SpeciesLook(row.species, row.family, row.stage) if row.species else None
    side = Side(row.challenger_id, row.name, types, level_of(row.exp), row.monster_id, species_look)
    return OpenChallenge(
        row.id, row.challenger_id, row.opponent_id, row.expires_at, side, row.attacks, row.seed
    )
