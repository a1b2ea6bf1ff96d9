"""Challenges between members, and spars against wild Pokémon.

Each use case that sends a monster to fight raises `KnowsOnlyWait` for one that cannot, unless it is
told to `teach` it four attacks first.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from sqlalchemy import Connection

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.rules.fight import (
    RESULTS_A_DAY,
    Contender,
    even_fight,
    suggested_attacks,
    wild_attacks,
)
from kaijudex.rules.fight_result import FightResult, Side, SpeciesLook
from kaijudex.rules.monster import LOSS_EXP, WIN_EXP
from kaijudex.rules.owned_monster import OwnedMonster, Reward
from kaijudex.storage import allowances, challenges, fights, monsters, offers, pokedex, servers
from kaijudex.storage.challenges import OpenChallenge
from kaijudex.storage.rewards import give_exp
from kaijudex.storage.store import Store


class KnowsOnlyWait(Refusal):
    """The monster would certainly lose. Nothing was stored, not even a starter."""

    def __init__(self, monster: OwnedMonster, is_starter: bool) -> None:
        super().__init__(
            f"{monster.shown_name} knows only Wait, so it cannot fight.",
            NextStep("Teach it with", "monster learn"),
        )
        self.monster = monster
        self.is_starter = is_starter


@dataclass(frozen=True)
class Fought:
    """A fight that has just happened."""

    fight: FightResult
    rewards: tuple[Reward, ...]


@dataclass(frozen=True)
class Challenged:
    """A challenge that was just made, or made again."""

    challenge: OpenChallenge
    is_new: bool
    may_ping: bool


class _Entrant(NamedTuple):
    """One side of a fight that is about to be fought."""

    side: Side
    attacks: Mapping[str, int]
    owned: OwnedMonster | None = None
    """What earns the exp. None for a wild monster, and for one released since its challenge."""

    @property
    def contender(self) -> Contender:
        return Contender(self.side.types, self.side.level or 1, self.attacks)


def spar(store: Store, actor: Actor, monster_id: int | None = None, teach: bool = False) -> Fought:
    """Against a wild Pokémon of the same level. For an id that is not theirs, the active one."""
    rng = actor.rng()
    with store.writing_once(actor) as db:
        chosen = monsters.by_id(db, actor, monster_id) if monster_id else None
        own = _ready_to_fight(db, actor, chosen, teach)
        dex = pokedex.in_use(db, actor.server_id)
        name = dex.pick_any(rng).name
        look = dex.looks([name])[name]
        wild = Side(None, look.name, look.types, own.level, species_look=SpeciesLook.of(look))
        return _fight(db, actor, (_entrant(actor, own), _Entrant(wild, wild_attacks(rng))), rng)


def challenge(
    store: Store, actor: Actor, opponent_id: int, monster_id: int | None = None, teach: bool = False
) -> Challenged:
    """If one is already open, that one takes the monster as it is now."""
    if opponent_id == actor.user_id:
        raise Refusal("You cannot challenge yourself. Leave out the opponent to spar.")
    with store.writing_once(actor) as db:
        offers.require_can_answer(db, actor.other_member(opponent_id))
        chosen = monsters.require(db, actor, monster_id) if monster_id else None
        own = _ready_to_fight(db, actor, chosen, teach)
        offer, is_new = challenges.put(db, actor, opponent_id, own)
        return Challenged(offer, is_new, is_new and _ping(db, actor, offer).use(db))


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
        _ping(db, actor, offer).give_back(db)  # A rematch is welcome.
        earner = monsters.by_id(db, actor.other_member(offer.challenger_id), offer.side.monster_id)
        entrants = (_Entrant(offer.side, offer.attacks, earner), _entrant(actor, own))
        return _fight(db, actor, entrants, Random(offer.seed))


def decline(store: Store, actor: Actor, challenge_id: int) -> OpenChallenge:
    with store.writing_once(actor) as db:
        return _call_off(db, actor, _addressed_to(db, actor, challenge_id))


def withdraw(store: Store, actor: Actor, challenge_id: int) -> OpenChallenge:
    with store.writing_once(actor) as db:
        offer = challenges.require(db, actor, challenge_id)
        if offer.challenger_id != actor.user_id:
            raise Refusal(
                "Only the challenger can withdraw. The challenged member can press Decline."
            )
        return _call_off(db, actor, offer)


def _addressed_to(db: Connection, actor: Actor, challenge_id: int) -> OpenChallenge:
    offer = challenges.require(db, actor, challenge_id)
    if offer.opponent_id != actor.user_id:
        raise Refusal(
            "Only the challenged member can answer.",
            NextStep("Start your own with", "monster fight"),
        )
    return offer


def _call_off(db: Connection, actor: Actor, offer: OpenChallenge) -> OpenChallenge:
    challenges.remove(db, offer)
    _ping(db, actor, offer).use(db)  # Its own ping may have been yesterday's.
    return offer


def _ping(db: Connection, actor: Actor, offer: OpenChallenge) -> allowances.Allowance:
    """A challenger may ping an opponent once a day."""
    challenger = actor.other_member(offer.challenger_id)
    settings = servers.settings_of(db, actor.server_id)
    return allowances.per_day(challenger, settings, f"ping {offer.opponent_id}", 1)


def _ready_to_fight(
    db: Connection, actor: Actor, chosen: OwnedMonster | None, teach: bool
) -> OwnedMonster:
    stored = chosen or monsters.active(db, actor)
    monster = stored or monsters.active_or_starter(db, actor)
    if not monster.knows_only_wait:
        return monster
    if not teach:
        raise KnowsOnlyWait(monster, is_starter=stored is None)
    return monsters.set_attacks(db, monster, suggested_attacks())


def _entrant(owner: Actor, monster: OwnedMonster) -> _Entrant:
    species_look = SpeciesLook.of(monster.look) if monster.species else None
    side = Side(
        owner.user_id, monster.shown_name, monster.types, monster.level, monster.id, species_look
    )
    return _Entrant(side, monster.attacks, monster)


def _fight(
    db: Connection, actor: Actor, entrants: tuple[_Entrant, _Entrant], coin: Random
) -> Fought:
    challenger, opponent = entrants
    bout = even_fight(challenger.contender, opponent.contender, first=coin.randrange(2))
    settings = servers.settings_of(db, actor.server_id)
    rewards = []
    for index, (side, _, owned) in enumerate(entrants):
        if owned and side.user_id is not None and bout.winner is not None:
            owner = actor.other_member(side.user_id)
            pays = allowances.per_day(owner, settings, "result", RESULTS_A_DAY).use(db)
            exp = WIN_EXP if index == bout.winner else LOSS_EXP
            rewards.append(give_exp(db, owner, owned, exp if pays else 0))
    is_practice = not any(reward.exp for reward in rewards)
    fight = fights.add(db, actor, (challenger.side, opponent.side), bout, is_practice=is_practice)
    return Fought(fight, tuple(rewards))
