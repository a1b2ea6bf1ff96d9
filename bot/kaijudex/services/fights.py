"""Challenges between members, and spars against wild monsters.

Each use case that sends a monster to fight raises `KnowsOnlyWait` for one that cannot, unless it is
told to `teach` it four attacks first.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from random import Random
from typing import NamedTuple

from sqlalchemy import Connection, and_, bindparam, delete, or_, select
from sqlalchemy.orm import Session

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.language import _, current_language, lazy
from kaijudex.rules.fights import (
    MAX_PRACTICE_FIGHTS,
    RESULTS_A_DAY,
    Contender,
    FightResult,
    Side,
    even_fight,
    suggested_attacks,
    wild_attacks,
)
from kaijudex.rules.monster import LOSS_EXP, WIN_EXP
from kaijudex.rules.owned_monster import OwnedMonster, Reward
from kaijudex.rules.settings import ServerSettings
from kaijudex.services import offers
from kaijudex.services.attacks import teach_only
from kaijudex.services.monsters import add_starter
from kaijudex.storage import allowances, fights, monsters, pokedex, servers
from kaijudex.storage.allowances import Kind
from kaijudex.storage.store import Store, session_on
from kaijudex_db.models import Challenge, Fight

_IN_SERVER = Fight.server_id == bindparam("server_id")
_PRACTICE_OF_MEMBER = select(Fight.number, Fight.challenger_id, Fight.opponent_id).where(
    # Each half is written out in full, so that it can use its own index.
    or_(
        and_(_IN_SERVER, Fight.challenger_id == bindparam("user_id"), Fight.is_practice),
        and_(_IN_SERVER, Fight.opponent_id == bindparam("user_id"), Fight.is_practice),
    )
)
_REMOVE = delete(Fight).where(_IN_SERVER, Fight.number == bindparam("number"))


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
        allowance = paid_fights(actor, servers.settings_of(db, actor.server_id))
        if not (left := allowance.left(db)):
            raise Refusal(
                _("You have had all of today's paid fights."),
                NextStep(lazy("See what else is left with {command}."), "today"),
                retry_at=allowance.renews_at(db),
            )
        # No spar is a draw, since no pair of types is safe from four different attacks.
        spars = [_spar(db, actor, _ready_to_fight(db, actor, monster_id, teach), rng)]
        while len(spars) < left:
            spars.append(_spar(db, actor, spars[-1].rewards[0].monster, rng))
        return spars


def paid_fights(member: Actor, settings: ServerSettings) -> allowances.Allowance:
    return allowances.per_day(member, settings, Kind.REWARDED_FIGHT, RESULTS_A_DAY)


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
        return Challenged(_shown(row), is_new, is_new and _ping(db, actor, row).use(db))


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
        _ping(db, actor, row).give_back(db)  # So that a rematch may ping again.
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
    db = session.connection()
    _ping(db, actor, row).use(db)
    return _shown(row)


def _ping(db: Connection, actor: Actor, row: Challenge) -> allowances.Allowance:
    """Limits a challenger to one ping of each opponent a day."""
    challenger = actor.other_member(row.challenger_id)
    settings = servers.settings_of(db, actor.server_id)
    return allowances.per_day(challenger, settings, Kind.CHALLENGE_PING.about(row.opponent_id), 1)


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
    settings = servers.settings_of(db, actor.server_id)
    rewards, fights_left = [], {}
    for index, (side, owned) in enumerate(zip(sides, earners, strict=True)):
        if owned and side.user_id is not None and bout.winner is not None:
            owner = actor.other_member(side.user_id)
            allowance, exp = paid_fights(owner, settings), 0
            if left := allowance.left(db):
                allowance.record_use(db)
                exp = WIN_EXP if index == bout.winner else LOSS_EXP
            fights_left[owner.user_id] = max(left - 1, 0)
            rewards.append(monsters.give_exp(db, owner, owned, exp))
    is_practice = not any(reward.exp for reward in rewards)
    fight = fights.add(db, actor, sides, bout, is_practice=is_practice)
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
        db.execute(_REMOVE, [{"server_id": server_id, "number": number} for number in numbers])
