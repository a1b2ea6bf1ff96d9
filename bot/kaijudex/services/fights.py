"""Challenges between members, and spars against wild monsters."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from random import Random
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, and_, bindparam, delete, insert, or_, select
from sqlalchemy.orm import Session

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.language import _, current_language, lazy
from kaijudex.rules import fights as rules
from kaijudex.rules.elements import TypeInWorld, types_in_world
from kaijudex.rules.monster import LOSS_EXP, WIN_EXP
from kaijudex.rules.names import identity
from kaijudex.rules.owned_monster import OwnedMonster, Reward, stars_at, trainee
from kaijudex.rules.species import Look
from kaijudex.services import offers
from kaijudex.services.attacks import teach_only
from kaijudex.services.monsters import add_starter
from kaijudex.storage import battles, monsters, pokedex
from kaijudex.storage.allowances import Allowance, Kind
from kaijudex.storage.store import Store, session_on
from kaijudex_db.models import Challenge, Fight

_BOUT_VERSION = 2
_SIDE_COLUMNS = ("id", "monster_id", "monster", "type")

_ADD = insert(Fight)
_IN_SERVER = Fight.server_id == bindparam("server_id")
_PRACTICE_OF_MEMBER = select(Fight.number, Fight.challenger_id, Fight.opponent_id).where(
    # Each half is written out in full, so that it can use its own index.
    or_(
        and_(_IN_SERVER, Fight.challenger_id == bindparam("user_id"), Fight.is_practice),
        and_(_IN_SERVER, Fight.opponent_id == bindparam("user_id"), Fight.is_practice),
    )
)


@dataclass(frozen=True)
class Fought:
    """A fight that has just happened."""

    fight: rules.FightResult
    rewards: tuple[Reward, ...]
    """Each one's `before` is from before any attacks that were learned for the fight."""
    rewarded_left: Mapping[int, int]
    """How many more fights give exp today, by the member of each reward."""
    language: str = field(default_factory=current_language)
    """A challenge's result keeps the language of the challenge."""


class OpenChallenge(NamedTuple):
    """What both members may know of a challenge. Its monster and its coin are secret."""

    id: int
    challenger_id: int
    opponent_id: int
    expires_at: datetime
    language: str


class Challenged(NamedTuple):
    """A challenge that was just made, or made again."""

    challenge: OpenChallenge
    is_new: bool
    may_ping: bool


def spar(store: Store, actor: Actor, monster_id: int | None = None) -> Fought:
    """Fights a wild monster of the same level. For another member's id, the active one goes."""
    with store.writing_once(actor) as db:
        own = monsters.by_id(db, actor, monster_id) if monster_id else None
        return _fight(db, actor, {actor.user_id: own or _fighter(db, actor)}, actor.rng())


def train(store: Store, actor: Actor, monster_id: int | None = None) -> list[Fought]:
    """Plays the day's remaining spars that give exp, with this monster or else the trainee."""
    rng = actor.rng()
    with store.writing_once(actor) as db:
        allowance = rewarded_fights(db, actor)
        if not (left := allowance.left()):
            raise Refusal(
                _("No more fights give exp today."),
                NextStep(lazy("See what else is left with {command}."), "today"),
                retry_at=allowance.renews_at(),
            )
        chosen = None if monster_id else trainee(monsters.all_of(db, actor))
        monster, spars = chosen or _fighter(db, actor, monster_id), list[Fought]()
        while len(spars) < left:
            spars.append(_fight(db, actor, {actor.user_id: monster}, rng))
            # No spar is a draw, since no pair of types is safe from four different attacks.
            monster = spars[-1].rewards[0].monster
        return spars


def rewarded_fights(db: Connection, member: Actor) -> Allowance:
    return Allowance(db, member, Kind.REWARDED_FIGHT, rules.RESULTS_A_DAY)


def challenge(store: Store, actor: Actor, opponent_id: int) -> Challenged:
    """Challenges a member. An open challenge to them keeps its id, and takes the active monster."""
    if opponent_id == actor.user_id:
        raise Refusal(_("You cannot challenge yourself. Leave out the opponent to spar."))
    with store.writing_once(actor) as db, session_on(db) as session:
        offers.require_can_answer(db, actor.other_member(opponent_id))
        own = _fighter(db, actor)
        members = {"challenger_id": actor.user_id, "opponent_id": opponent_id}
        still_open = session.scalar(offers.open_challenges(actor).filter_by(**members))
        row = still_open or Challenge(
            server_id=actor.server_id,
            **members,
            seed=actor.seed,
            language=current_language(),
            expires_at=actor.now + offers.TIME_TO_ANSWER,
        )
        row.monster_id = own.id
        session.add(row)
        session.flush()
        is_new = still_open is None
        return Challenged(_shown(row), is_new, is_new and _ping(db, actor, row).use())


def show_challenge(store: Store, actor: Actor, challenge_id: int) -> Challenged:
    with store.reading(actor) as db, session_on(db) as session:
        row = _require_open(session, actor, challenge_id)
        return Challenged(_shown(row), is_new=False, may_ping=False)


def choices(store: Store, actor: Actor, challenge_id: int) -> list[OwnedMonster]:
    """Lists the monsters with which the opponent can answer, the active one first."""
    with store.reading(actor) as db, session_on(db) as session:
        _require_addressed(session, actor, challenge_id)
        owned = monsters.all_of(db, actor)
    return sorted(owned, key=lambda m: (not m.is_active, -m.stars, -m.exp))


def accept(store: Store, actor: Actor, challenge_id: int, monster_id: int | None) -> Fought:
    """Fights the challenger's monster as it is now, with the chosen or the active one."""
    with store.writing_once(actor) as db, session_on(db) as session:
        row = _require_addressed(session, actor, challenge_id)
        own = _fighter(db, actor, monster_id)
        session.delete(row)
        _ping(db, actor, row).give_back()  # So that a rematch may ping again.
        theirs = monsters.require(db, actor.other_member(row.challenger_id), row.monster_id)
        fighters = {row.challenger_id: theirs, actor.user_id: own}
        fought = _fight(db, actor, fighters, Random(row.seed))
        return replace(fought, language=row.language)


def decline(store: Store, actor: Actor, challenge_id: int) -> OpenChallenge:
    with store.writing_once(actor) as db, session_on(db) as session:
        return _call_off(session, actor, _require_addressed(session, actor, challenge_id))


def withdraw(store: Store, actor: Actor, challenge_id: int) -> OpenChallenge:
    with store.writing_once(actor) as db, session_on(db) as session:
        row = _require_open(session, actor, challenge_id)
        if row.challenger_id != actor.user_id:
            raise Refusal(
                _("Only the challenger can withdraw. The challenged member can press Decline.")
            )
        return _call_off(session, actor, row)


def challenges_of(db: Connection, actor: Actor) -> list[OpenChallenge]:
    """Lists the open challenges to the member, and then those from them."""
    is_own = Challenge.challenger_id == actor.user_id
    theirs = offers.open_challenges(actor).where(is_own | (Challenge.opponent_id == actor.user_id))
    with session_on(db) as session:
        return list(map(_shown, session.scalars(theirs.order_by(is_own, Challenge.id))))


def _shown(row: Challenge) -> OpenChallenge:
    return OpenChallenge(row.id, row.challenger_id, row.opponent_id, row.expires_at, row.language)


def _require_open(session: Session, actor: Actor, challenge_id: int) -> Challenge:
    if (row := session.scalar(offers.open_challenges(actor).filter_by(id=challenge_id))) is None:
        raise Refusal(
            _(
                "That challenge is over: it was answered, withdrawn or left for a day, "
                "its monster was released, or one of its members can no longer fight."
            ),
            NextStep(lazy("Start another challenge with {command}."), "monster fight"),
        )
    return row


def _require_addressed(session: Session, actor: Actor, challenge_id: int) -> Challenge:
    row = _require_open(session, actor, challenge_id)
    if row.opponent_id != actor.user_id:
        raise Refusal(
            _("Only the challenged member can answer."),
            NextStep(lazy("Start your own challenge with {command}."), "monster fight"),
        )
    return row


def _call_off(session: Session, actor: Actor, row: Challenge) -> OpenChallenge:
    """Deletes a challenge and uses today's ping, even if the challenge was made yesterday."""
    session.delete(row)
    _ping(session.connection(), actor, row).use()
    return _shown(row)


def _ping(db: Connection, actor: Actor, row: Challenge) -> Allowance:
    """Limits a challenger to one ping of each opponent a day."""
    challenger = actor.other_member(row.challenger_id)
    return Allowance(db, challenger, Kind.CHALLENGE_PING.about(row.opponent_id), 1)


def _fighter(db: Connection, actor: Actor, id: int | None = None) -> OwnedMonster:
    """Returns the chosen monster, or else the active one or a starter."""
    stored = monsters.require(db, actor, id) if id else monsters.active(db, actor)
    return stored or add_starter(db, actor)


def _wild(db: Connection, actor: Actor, level: int, rng: Random) -> rules.Side:
    world = pokedex.in_use(db, actor.server_id)
    species = rng.choice(world.all_species)
    look, stars = world.look(species)._replace(picture=None), stars_at(level, world.stars(species))
    return rules.Side(
        None, look.name, look.types, level, None, look, stars, rules.wild_attacks(rng)
    )


def _fight(
    db: Connection, actor: Actor, fighters: Mapping[int, OwnedMonster], rng: Random
) -> Fought:
    """Fights, gives exp and stores the result. The monsters come by member, the challenger first.

    A lone one meets a wild monster. One that knows only Wait first learns the suggested attacks.
    """
    ready = {
        user_id: teach_only(db, own, rules.suggested_attacks()) if own.knows_only_wait else own
        for user_id, own in fighters.items()
    }
    first, *others = (rules.Side.of(user_id, own) for user_id, own in ready.items())
    sides = (first, others[0] if others else _wild(db, actor, ready[actor.user_id].level, rng))
    challenger, opponent = (rules.Contender(side.types, side.stars, side.attacks) for side in sides)
    bout = rules.even_fight(challenger, opponent, rng)
    rewards, fights_left = [], {}
    if bout.winner is not None:
        for index, (user_id, own) in enumerate(ready.items()):
            owner, exp = actor.other_member(user_id), WIN_EXP if index == bout.winner else LOSS_EXP
            allowance = rewarded_fights(db, owner)
            reward = monsters.give_exp(db, owner, own, exp if allowance.use() else 0)
            rewards.append(replace(reward, before=fighters[user_id]))
            fights_left[user_id] = allowance.left()
    is_practice = not any(reward.exp for reward in rewards)
    number = battles.next_number(db, actor.server_id)
    fight = rules.FightResult(number, actor.now, not others, sides, bout)
    db.execute(_ADD, {"server_id": actor.server_id, "is_practice": is_practice, **_as_row(fight)})
    if is_practice:
        _remove_old_practice(db, actor.server_id, [side.user_id for side in sides])
    return Fought(fight, tuple(rewards), fights_left)


def _remove_old_practice(db: Connection, server_id: int, members: list[int | None]) -> None:
    """Deletes practice fights that are old for everyone in them, so none pushes out another's."""

    @cache
    def old_for(user_id: int) -> dict[int, set[int]]:
        """Returns the members of each fight past this member's latest, by its number."""
        rows = db.execute(_PRACTICE_OF_MEMBER, {"server_id": server_id, "user_id": user_id})
        beyond = sorted(rows, key=lambda row: row.number)[: -rules.MAX_PRACTICE_FIGHTS]
        return {row.number: {row.challenger_id, row.opponent_id} - {None} for row in beyond}

    numbers = {
        number
        for member in members
        if member is not None
        for number, fighters in old_for(member).items()
        if all(number in old_for(fighter) for fighter in fighters)
    }
    if numbers:
        db.execute(delete(Fight).filter_by(server_id=server_id).where(Fight.number.in_(numbers)))


def from_row(row: Row[Any]) -> rules.FightResult:
    """Builds a fight from a row of `select(Fight)`."""
    first, second = row.bout["sides"]
    sides = (_side(row, "challenger", first), _side(row, "opponent", second))
    blows = tuple(rules.Blow(**blow) for blow in row.bout["blows"])
    bout = rules.Bout((first["hp"], second["hp"]), blows)
    return rules.FightResult(row.number, row.fought_at, row.is_spar, sides, bout)


def _as_row(fight: rules.FightResult) -> dict[str, Any]:
    row = {"number": fight.number, "fought_at": fight.fought_at, "is_spar": fight.is_spar}
    for role, side in zip(("challenger", "opponent"), fight.sides, strict=True):
        values = (side.user_id, side.monster_id, side.monster, side.type)
        row |= {f"{role}_{name}": value for name, value in zip(_SIDE_COLUMNS, values, strict=True)}
    return row | {"bout": _as_json(fight)}


def _as_json(fight: rules.FightResult) -> dict[str, Any]:
    sides = []
    for side, hp in zip(fight.sides, fight.bout.hp, strict=True):
        stored: dict[str, Any] = {"hp": hp, "level": side.level, "stars": side.stars}
        if len(side.types) > 1:
            stored["second_type"] = str(side.types[1])
        if own := {identity(t.name): t.plays_as for t in side.types if isinstance(t, TypeInWorld)}:
            stored["plays_as"] = own
        if look := side.species_look:
            stored |= {"species": look.name, "family": look.family, "stage": look.stage}
            stored |= {"body": look.body, "colour": look.colour, "art": look.art}
            stored |= {"is_shiny": True} if look.is_shiny else {}
        sides.append(stored)
    blows = [blow._asdict() for blow in fight.bout.blows]
    return {"version": _BOUT_VERSION, "sides": sides, "blows": blows}


def _side(row: Row[Any], role: str, stored: dict[str, Any]) -> rules.Side:
    """Builds one side from the columns that begin with its role, and its part of the bout."""
    user_id, monster_id, name, type = (getattr(row, f"{role}_{name}") for name in _SIDE_COLUMNS)
    types = types_in_world(type, stored.get("second_type"), stored.get("plays_as", {}))
    species = stored.get("species")
    drawn = {key: stored[key] for key in ("body", "colour", "art", "is_shiny") if key in stored}
    look = Look(species, types, stored["family"], stored["stage"], **drawn) if species else None
    return rules.Side(
        user_id, name, types, stored["level"], monster_id, look, stored.get("stars", 0)
    )
