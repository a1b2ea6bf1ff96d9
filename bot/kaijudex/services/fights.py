"""Challenges between members, and spars against wild monsters.

Each use case that sends a monster to fight raises `KnowsOnlyWait` for one that cannot, unless it is
told to `teach` it four attacks first.
"""

from collections.abc import Mapping, Sequence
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
from kaijudex.rules.elements import TypeInWorld, types_in_world
from kaijudex.rules.fights import (
    MAX_PRACTICE_FIGHTS,
    RESULTS_A_DAY,
    Blow,
    Bout,
    Contender,
    FightResult,
    Side,
    even_fight,
    suggested_attacks,
    wild_attacks,
)
from kaijudex.rules.monster import LOSS_EXP, WIN_EXP
from kaijudex.rules.names import identity
from kaijudex.rules.owned_monster import OwnedMonster, Reward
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


class KnowsOnlyWait(Refusal):
    """The monster would certainly lose. Nothing was stored, not even a starter."""

    def __init__(self, monster: OwnedMonster, is_starter: bool) -> None:
        super().__init__(
            _("{name} knows only Wait, so it cannot fight.", name=monster.shown_name),
            NextStep(lazy("Teach it with {command}."), "monster learn"),
        )
        self.monster = monster
        self.is_starter = is_starter


@dataclass(frozen=True)
class Fought:
    """A fight that has just happened."""

    fight: FightResult
    rewards: tuple[Reward, ...]
    paid_fights_left: Mapping[int, int]
    """Today's, by the member of each reward."""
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


def spar(store: Store, actor: Actor, monster_id: int | None = None, teach: bool = False) -> Fought:
    """Fights a wild monster of the same level. For another member's id, the active one goes."""
    with store.writing_once(actor) as db:
        if monster_id and not monsters.by_id(db, actor, monster_id):
            monster_id = None
        return _spar(db, actor, _ready_to_fight(db, actor, monster_id, teach), actor.rng())


def train(
    store: Store, actor: Actor, monster_id: int | None = None, teach: bool = False
) -> list[Fought]:
    """Plays the day's remaining spars that give exp, with this monster or the active one."""
    rng = actor.rng()
    with store.writing_once(actor) as db:
        allowance = paid_fights(db, actor)
        if not (left := allowance.left()):
            raise Refusal(
                _("You have had all of today's paid fights."),
                NextStep(lazy("See what else is left with {command}."), "today"),
                retry_at=allowance.renews_at(),
            )
        # No spar is a draw, since no pair of types is safe from four different attacks.
        spars = [_spar(db, actor, _ready_to_fight(db, actor, monster_id, teach), rng)]
        while len(spars) < left:
            spars.append(_spar(db, actor, spars[-1].rewards[0].monster, rng))
        return spars


def paid_fights(db: Connection, member: Actor) -> Allowance:
    return Allowance(db, member, Kind.REWARDED_FIGHT, RESULTS_A_DAY)


def challenge(
    store: Store, actor: Actor, opponent_id: int, monster_id: int | None = None, teach: bool = False
) -> Challenged:
    """Challenges a member. An open challenge to them keeps its id, and takes the new monster."""
    if opponent_id == actor.user_id:
        raise Refusal(_("You cannot challenge yourself. Leave out the opponent to spar."))
    with store.writing_once(actor) as db, session_on(db) as session:
        offers.require_can_answer(db, actor.other_member(opponent_id))
        own = _ready_to_fight(db, actor, monster_id, teach)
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
    return sorted(owned, key=lambda m: (not m.is_active, m.knows_only_wait, -m.exp))


def accept(
    store: Store, actor: Actor, challenge_id: int, monster_id: int | None, teach: bool = False
) -> Fought:
    """Fights the challenger's monster as it is now, with the chosen or the active one."""
    with store.writing_once(actor) as db, session_on(db) as session:
        row = _require_addressed(session, actor, challenge_id)
        own = _ready_to_fight(db, actor, monster_id, teach)
        session.delete(row)
        _ping(db, actor, row).give_back()  # So that a rematch may ping again.
        theirs = monsters.require(db, actor.other_member(row.challenger_id), row.monster_id)
        sides = (Side.of(row.challenger_id, theirs), Side.of(actor.user_id, own))
        fought = _fight(db, actor, sides, (theirs, own), Random(row.seed))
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


def _ready_to_fight(db: Connection, actor: Actor, id: int | None, teach: bool) -> OwnedMonster:
    """Returns the chosen monster, or else the active one or a starter, once it has an attack."""
    stored = monsters.require(db, actor, id) if id else monsters.active(db, actor)
    monster = stored or add_starter(db, actor)
    if not monster.knows_only_wait:
        return monster
    if not teach:
        raise KnowsOnlyWait(monster, is_starter=stored is None)
    return teach_only(db, monster, suggested_attacks())


def _spar(db: Connection, actor: Actor, own: OwnedMonster, rng: Random) -> Fought:
    world = pokedex.in_use(db, actor.server_id)
    look = world.look(rng.choice(world.all_species))._replace(picture=None)
    wild = Side(None, look.name, look.types, own.level, None, look, wild_attacks(rng))
    return _fight(db, actor, (Side.of(actor.user_id, own), wild), (own, None), rng)


def _fight(
    db: Connection,
    actor: Actor,
    sides: tuple[Side, Side],
    earners: Sequence[OwnedMonster | None],
    coin: Random,
) -> Fought:
    """Fights, gives exp and stores the result. `earners` has None for a wild monster."""
    challenger, opponent = (Contender(s.types, s.level or 1, s.attacks) for s in sides)
    bout = even_fight(challenger, opponent, first=coin.randrange(2))
    rewards, fights_left = [], {}
    for index, (side, owned) in enumerate(zip(sides, earners, strict=True)):
        if owned and side.user_id is not None and bout.winner is not None:
            owner = actor.other_member(side.user_id)
            allowance, exp = paid_fights(db, owner), WIN_EXP if index == bout.winner else LOSS_EXP
            rewards.append(monsters.give_exp(db, owner, owned, exp if allowance.use() else 0))
            fights_left[owner.user_id] = allowance.left()
    is_practice = not any(reward.exp for reward in rewards)
    number = battles.next_number(db, actor.server_id)
    fight = FightResult(number, actor.now, sides[1].user_id is None, sides, bout)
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
        beyond = sorted(rows, key=lambda row: row.number)[:-MAX_PRACTICE_FIGHTS]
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


def from_row(row: Row[Any]) -> FightResult:
    """Builds a fight from a row of `select(Fight)`."""
    first, second = row.bout["sides"]
    sides = (_side(row, "challenger", first), _side(row, "opponent", second))
    blows = tuple(Blow(**blow) for blow in row.bout["blows"])
    bout = Bout((first["hp"], second["hp"]), blows)
    return FightResult(row.number, row.fought_at, row.is_spar, sides, bout)


def _as_row(fight: FightResult) -> dict[str, Any]:
    row = {"number": fight.number, "fought_at": fight.fought_at, "is_spar": fight.is_spar}
    for role, side in zip(("challenger", "opponent"), fight.sides, strict=True):
        values = (side.user_id, side.monster_id, side.monster, side.type)
        row |= {f"{role}_{name}": value for name, value in zip(_SIDE_COLUMNS, values, strict=True)}
    return row | {"bout": _as_json(fight)}


def _as_json(fight: FightResult) -> dict[str, Any]:
    sides = []
    for side, hp in zip(fight.sides, fight.bout.hp, strict=True):
        stored: dict[str, Any] = {"hp": hp, "level": side.level}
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


def _side(row: Row[Any], role: str, stored: dict[str, Any]) -> Side:
    """Builds one side from the columns that begin with its role, and its part of the bout."""
    user_id, monster_id, name, type = (getattr(row, f"{role}_{name}") for name in _SIDE_COLUMNS)
    types = types_in_world(type, stored.get("second_type"), stored.get("plays_as", {}))
    species = stored.get("species")
    drawn = {key: stored[key] for key in ("body", "colour", "art", "is_shiny") if key in stored}
    look = Look(species, types, stored["family"], stored["stage"], **drawn) if species else None
    return Side(user_id, name, types, stored["level"], monster_id, look)
