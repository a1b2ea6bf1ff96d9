"""Challenges between members, and spars against wild Pokémon."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from random import Random
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.rules.fight import Blow, Bout, even_fight, wild_monster
from kaijudex.rules.monster import Monster
from kaijudex.storage import battles, monsters
from kaijudex.storage.monsters import OwnedMonster
from kaijudex.storage.rewards import Reward, reward_monsters
from kaijudex.storage.store import Store
from kaijudex_db.models import Challenge, Fight

_TIME_TO_ANSWER = timedelta(days=1)


@dataclass(frozen=True)
class Side:
    user_id: int | None
    monster: str
    type: str


@dataclass(frozen=True)
class FightResult:
    number: int
    fought_at: datetime
    is_spar: bool
    sides: tuple[Side, Side]
    """The challenger, then the opponent."""
    bout: Bout
    rewards: tuple[Reward, ...] = ()
    """Given only when the fight has just happened."""

    @property
    def author_id(self) -> int | None:
        return self.sides[0].user_id

    @property
    def outcome(self) -> str:
        names, winner = [side.monster for side in self.sides], self.bout.winner
        if winner is None:
            return f"{names[0]} drew with {names[1]}"
        return f"{names[winner]} beat {names[1 - winner]}"


@dataclass(frozen=True)
class OpenChallenge:
    id: int
    challenger_id: int
    opponent_id: int
    expires_at: datetime
    is_new: bool = False


@dataclass(frozen=True)
class _Entrant:
    monster: Monster
    user_id: int | None = None
    monster_id: int | None = None


def spar(store: Store, actor: Actor) -> FightResult:
    rng = actor.rng()
    with store.writing_once(actor) as db:
        own = monsters.active_or_starter(db, actor)
        species = rng.choice(list(store.pokedexes.of(db, actor.server_id).records.values()))
        wild = _Entrant(wild_monster(species, rng))
        return _fight(db, actor, (_Entrant(own.as_monster(), actor.user_id, own.id), wild), rng)


def challenge(store: Store, actor: Actor, opponent_id: int) -> OpenChallenge:
    """If one is already open, this gives that one again, since its message may be lost."""
    if opponent_id == actor.user_id:
        raise Refusal("You cannot challenge yourself. Leave out the opponent to spar.")
    pair = {
        "server_id": actor.server_id,
        "challenger_id": actor.user_id,
        "opponent_id": opponent_id,
    }
    with store.writing_once(actor) as db:
        still_open = select(Challenge).filter_by(**pair).where(Challenge.expires_at > actor.now)
        if row := db.execute(still_open).first():
            return OpenChallenge(row.id, actor.user_id, opponent_id, row.expires_at)
        monster = monsters.active_or_starter(db, actor)
        expires_at = actor.now + _TIME_TO_ANSWER
        new = insert(Challenge).values(
            **pair,
            seed=actor.seed,
            expires_at=expires_at,
            monster_id=monster.id,
            name=monster.name,
            type=monster.type,
            exp=monster.exp,
            attacks=monster.attacks,
        )
        id = db.execute(new.returning(Challenge.id)).scalar_one()
        return OpenChallenge(id, actor.user_id, opponent_id, expires_at, is_new=True)


def choices(store: Store, actor: Actor, challenge_id: int) -> list[OwnedMonster]:
    """The monsters with which the opponent can answer, the active one first."""
    with store.reading(actor) as db:
        _addressed_to(db, actor, challenge_id)
        return monsters.active_first(db, actor)


def accept(store: Store, actor: Actor, challenge_id: int, monster_id: int | None) -> FightResult:
    """Fight with the chosen monster, or with none chosen, the active one or a starter."""
    with store.writing_once(actor) as db:
        challenge = _close(db, actor, challenge_id)
        if monster_id is None:
            own = monsters.active_or_starter(db, actor)
        else:
            own = monsters.require(db, actor, monster_id)
        fixed = Monster(challenge.name, type=challenge.type)
        fixed.exp, fixed.attacks = challenge.exp, challenge.attacks
        entrants = (
            _Entrant(fixed, challenge.challenger_id, challenge.monster_id),
            _Entrant(own.as_monster(), actor.user_id, own.id),
        )
        return _fight(db, actor, entrants, Random(challenge.seed))


def decline(store: Store, actor: Actor, challenge_id: int) -> OpenChallenge:
    with store.writing_once(actor) as db:
        row = _close(db, actor, challenge_id)
        return OpenChallenge(row.id, row.challenger_id, row.opponent_id, row.expires_at)


def fight_result(row: Row[Any]) -> FightResult:
    """From a row of the fights table."""
    sides = (
        Side(row.challenger_id, row.challenger_monster, row.challenger_type),
        Side(row.opponent_id, row.opponent_monster, row.opponent_type),
    )
    bout = Bout(tuple(row.bout["hp"]), tuple(Blow(*blow) for blow in row.bout["blows"]))
    return FightResult(row.number, row.fought_at, row.is_spar, sides, bout)


def _addressed_to(db: Connection, actor: Actor, challenge_id: int) -> Row[Any]:
    found = select(Challenge).filter_by(id=challenge_id, server_id=actor.server_id)
    challenge = db.execute(found.where(Challenge.expires_at > actor.now)).first()
    if challenge is None:
        raise Refusal(
            "That challenge is over: it was answered, withdrawn or left for a day.",
            NextStep("Start another with", "monster fight"),
        )
    if challenge.opponent_id != actor.user_id:
        raise Refusal(
            "Only the challenged member can answer.",
            NextStep("Start your own with", "monster fight"),
        )
    return challenge


def _close(db: Connection, actor: Actor, challenge_id: int) -> Row[Any]:
    challenge = _addressed_to(db, actor, challenge_id)
    db.execute(delete(Challenge).filter_by(id=challenge_id))
    return challenge


def _fight(
    db: Connection, actor: Actor, entrants: tuple[_Entrant, _Entrant], coin: Random
) -> FightResult:
    challenger, opponent = entrants
    bout = even_fight(challenger.monster, opponent.monster, first=coin.randrange(2))
    new = insert(Fight).values(
        server_id=actor.server_id,
        number=battles.next_number(db, actor.server_id),
        fought_at=actor.now,
        is_spar=opponent.user_id is None,
        challenger_id=challenger.user_id,
        challenger_monster=challenger.monster.name,
        challenger_type=challenger.monster.type,
        opponent_id=opponent.user_id,
        opponent_monster=opponent.monster.name,
        opponent_type=opponent.monster.type,
        bout=vars(bout),
    )
    result = fight_result(db.execute(new.returning(Fight)).one())

    rewards: list[Reward] = []
    for side, entrant in enumerate(entrants):
        if entrant.user_id is not None and bout.winner is not None:
            member = replace(actor, user_id=entrant.user_id)
            if monster := monsters.by_id(db, member, entrant.monster_id):
                rewards += reward_monsters(db, member, [monster], won=side == bout.winner)
    return replace(result, rewards=tuple(rewards))
