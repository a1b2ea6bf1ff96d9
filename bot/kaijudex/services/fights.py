"""Challenges between members, and spars against wild monsters.

Each use case that sends a monster to fight raises `KnowsOnlyWait` for one that cannot, unless it is
told to `teach` it four attacks first.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.language import _, current_language, lazy
from kaijudex.rules.fights import (
    RESULTS_A_DAY,
    Contender,
    FightResult,
    OpenChallenge,
    Side,
    even_fight,
    suggested_attacks,
    wild_attacks,
)
from kaijudex.rules.monster import LOSS_EXP, WIN_EXP
from kaijudex.rules.owned_monster import OwnedMonster, Reward
from kaijudex.rules.server_settings import ServerSettings
from kaijudex.services import offers
from kaijudex.services.attacks import teach_only
from kaijudex.services.monsters import add_starter
from kaijudex.storage import Connection, allowances, challenges, fights, monsters, pokedex, servers
from kaijudex.storage.allowances import Kind
from kaijudex.storage.rewards import give_exp
from kaijudex.storage.store import Store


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


@dataclass(frozen=True)
class Challenged:
    """A challenge that was just made, or made again."""

    challenge: OpenChallenge
    is_new: bool
    may_ping: bool


def spar(store: Store, actor: Actor, monster_id: int | None = None, teach: bool = False) -> Fought:
    """Against a wild monster of the same level. For an id that is not theirs, the active one."""
    with store.writing_once(actor) as db:
        chosen = monsters.by_id(db, actor, monster_id) if monster_id else None
        return _spar(db, actor, _ready_to_fight(db, actor, chosen, teach), actor.rng())


def train(
    store: Store, actor: Actor, monster_id: int | None = None, teach: bool = False
) -> list[Fought]:
    """All of the day's remaining paid spars, with this monster or else the active one."""
    rng = actor.rng()
    with store.writing_once(actor) as db:
        allowance = paid_fights(actor, servers.settings_of(db, actor.server_id))
        if not (left := allowance.left(db)):
            raise Refusal(
                _("You have had all of today's paid fights."),
                NextStep(lazy("See what else is left with {command}."), "today"),
                retry_at=allowance.renews_at(db),
            )
        chosen = monsters.require(db, actor, monster_id) if monster_id else None
        # No spar is a draw, since no pair of types is safe from four different attacks.
        spars = [_spar(db, actor, _ready_to_fight(db, actor, chosen, teach), rng)]
        while len(spars) < left:
            spars.append(_spar(db, actor, spars[-1].rewards[0].monster, rng))
        return spars


def paid_fights(member: Actor, settings: ServerSettings) -> allowances.Allowance:
    return allowances.per_day(member, settings, Kind.REWARDED_FIGHT, RESULTS_A_DAY)


def challenge(
    store: Store, actor: Actor, opponent_id: int, monster_id: int | None = None, teach: bool = False
) -> Challenged:
    """If one is already open, that one takes the monster as it is now."""
    if opponent_id == actor.user_id:
        raise Refusal(_("You cannot challenge yourself. Leave out the opponent to spar."))
    with store.writing_once(actor) as db:
        offers.require_can_answer(db, actor.other_member(opponent_id))
        chosen = monsters.require(db, actor, monster_id) if monster_id else None
        own = _ready_to_fight(db, actor, chosen, teach)
        offer, is_new = challenges.put(db, actor, opponent_id, own)
        return Challenged(offer, is_new, is_new and _ping(db, actor, offer).use(db))


def show_challenge(store: Store, actor: Actor, challenge_id: int) -> Challenged:
    with store.reading(actor) as db:
        return Challenged(_open_challenge(db, actor, challenge_id), is_new=False, may_ping=False)


def choices(store: Store, actor: Actor, challenge_id: int) -> list[OwnedMonster]:
    """The monsters with which the opponent can answer, the active one first."""
    with store.reading(actor) as db:
        _addressed_to(db, actor, challenge_id)
        owned = monsters.all_of(db, actor)
    return sorted(owned, key=lambda m: (not m.is_active, m.knows_only_wait, -m.exp))


def accept(
    store: Store, actor: Actor, challenge_id: int, monster_id: int | None, teach: bool = False
) -> Fought:
    """Fight with the chosen monster, or with none chosen, the active one or a starter."""
    with store.writing_once(actor) as db:
        offer = _addressed_to(db, actor, challenge_id)
        chosen = monsters.require(db, actor, monster_id) if monster_id else None
        own = _ready_to_fight(db, actor, chosen, teach)
        challenges.remove(db, offer)
        _ping(db, actor, offer).give_back(db)  # So that a rematch may ping again.
        earner = monsters.by_id(db, actor.other_member(offer.challenger_id), offer.side.monster_id)
        sides = (offer.side, Side.of(actor.user_id, own))
        fought = _fight(db, actor, sides, (earner, own), Random(offer.seed))
        return replace(fought, language=offer.language)


def decline(store: Store, actor: Actor, challenge_id: int) -> OpenChallenge:
    with store.writing_once(actor) as db:
        return _call_off(db, actor, _addressed_to(db, actor, challenge_id))


def withdraw(store: Store, actor: Actor, challenge_id: int) -> OpenChallenge:
    with store.writing_once(actor) as db:
        offer = _open_challenge(db, actor, challenge_id)
        if offer.challenger_id != actor.user_id:
            raise Refusal(
                _("Only the challenger can withdraw. The challenged member can press Decline.")
            )
        return _call_off(db, actor, offer)


def _open_challenge(db: Connection, actor: Actor, challenge_id: int) -> OpenChallenge:
    if (offer := challenges.find(db, actor, id=challenge_id)) is None:
        raise Refusal(
            _(
                "That challenge is over: it was answered, withdrawn or left for a day, "
                "or its monster was released."
            ),
            NextStep(lazy("Start another challenge with {command}."), "monster fight"),
        )
    return offer


def _addressed_to(db: Connection, actor: Actor, challenge_id: int) -> OpenChallenge:
    offer = _open_challenge(db, actor, challenge_id)
    if offer.opponent_id != actor.user_id:
        raise Refusal(
            _("Only the challenged member can answer."),
            NextStep(lazy("Start your own challenge with {command}."), "monster fight"),
        )
    return offer


def _call_off(db: Connection, actor: Actor, offer: OpenChallenge) -> OpenChallenge:
    challenges.remove(db, offer)
    _ping(db, actor, offer).use(db)  # No new ping today, even if the challenge was yesterday's.
    return offer


def _ping(db: Connection, actor: Actor, offer: OpenChallenge) -> allowances.Allowance:
    """A challenger may ping an opponent once a day."""
    challenger = actor.other_member(offer.challenger_id)
    settings = servers.settings_of(db, actor.server_id)
    return allowances.per_day(challenger, settings, Kind.CHALLENGE_PING.about(offer.opponent_id), 1)


def _ready_to_fight(
    db: Connection, actor: Actor, chosen: OwnedMonster | None, teach: bool
) -> OwnedMonster:
    stored = chosen or monsters.active(db, actor)
    monster = stored or add_starter(db, actor)
    if not monster.knows_only_wait:
        return monster
    if not teach:
        raise KnowsOnlyWait(monster, is_starter=stored is None)
    return teach_only(db, monster, suggested_attacks())


def _spar(db: Connection, actor: Actor, own: OwnedMonster, rng: Random) -> Fought:
    look = pokedex.in_use(db, actor.server_id).pick_any(rng).look._replace(picture=None)
    wild = Side(None, look.name, look.types, own.level, None, look, wild_attacks(rng))
    return _fight(db, actor, (Side.of(actor.user_id, own), wild), (own, None), rng)


def _fight(
    db: Connection,
    actor: Actor,
    sides: tuple[Side, Side],
    earners: Sequence[OwnedMonster | None],
    coin: Random,
) -> Fought:
    """`earners` has each side's monster as it is now, and None for a wild one."""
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
            rewards.append(give_exp(db, owner, owned, exp))
    is_practice = not any(reward.exp for reward in rewards)
    fight = fights.add(db, actor, sides, bout, is_practice=is_practice)
    return Fought(fight, tuple(rewards), fights_left)
