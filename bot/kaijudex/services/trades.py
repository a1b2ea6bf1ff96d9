"""Trading one monster for another. The proposer picks both, and the partner agrees or not."""

from dataclasses import dataclass
from datetime import datetime

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, OutOfDate, Refusal
from kaijudex.language import lazy
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.rules.server_settings import ServerSettings
from kaijudex.rules.trade import OFFERS_A_DAY, TRADES_A_DAY, Deal, OpenOffer
from kaijudex.services import offers
from kaijudex.storage import Connection, allowances, catches, monsters, pokedex, servers, trades
from kaijudex.storage.allowances import Allowance
from kaijudex.storage.store import Store

_START_AGAIN = NextStep(lazy("Start again with {command}."), "monster trade")


@dataclass(frozen=True)
class Preview:
    """A deal as its proposer sees it, before it is offered."""

    deal: Deal
    replaces_an_offer: bool


@dataclass(frozen=True)
class Offer:
    """A deal that waits for the partner's answer."""

    id: int
    deal: Deal
    expires_at: datetime
    may_ping: bool


@dataclass(frozen=True)
class Received:
    """One member's half of a finished trade."""

    user_id: int
    monster: OwnedMonster
    is_new_species: bool


def choices(store: Store, actor: Actor, partner_id: int, *, theirs: bool) -> list[OwnedMonster]:
    """The actor's monsters or the partner's, once it is clear that the two could trade."""
    if partner_id == actor.user_id:
        raise Refusal("You cannot trade with yourself. Choose another member.")
    with store.reading(actor) as db:
        _require_a_trade_left(db, actor, servers.settings_of(db, actor.server_id))
        partner = actor.other_member(partner_id)
        offers.require_can_answer(db, partner)
        if not (own := monsters.all_of(db, actor)):
            raise Refusal(
                "You have no monster to offer.", NextStep(lazy("Get one with {command}."), "catch")
            )
        if not (partners := monsters.all_of(db, partner)):
            raise Refusal("That member has no monster to trade yet. Choose another member.")
        return partners if theirs else own


def preview(
    store: Store, actor: Actor, partner_id: int, offered_id: int, wanted_id: int
) -> Preview:
    with store.reading(actor) as db:
        deal = _proposed(db, actor, partner_id, offered_id, wanted_id)
        return Preview(deal, trades.find(db, actor, proposer_id=actor.user_id) is not None)


def offer(
    store: Store, actor: Actor, partner_id: int, offered_id: int, wanted_id: int, terms: int
) -> Offer:
    """`terms` are the preview's. The same offer again is the one that is open, posted anew."""
    with store.writing_once(actor) as db:
        deal = _proposed(db, actor, partner_id, offered_id, wanted_id)
        if deal.terms != terms:
            raise OutOfDate("One of the two monsters has changed since you looked.", _START_AGAIN)
        settings = servers.settings_of(db, actor.server_id)
        _require_a_trade_left(db, actor, settings)
        allowance = allowances.per_day(actor, settings, "trade_offer", OFFERS_A_DAY)
        if not allowance.use(db):
            raise Refusal(
                f"You have made today's {allowance.limit} offers.", retry_at=allowance.renews_at(db)
            )
        same = {"proposer_id": actor.user_id, "partner_id": partner_id, "terms": terms}
        stored = trades.find(db, actor, **same) or trades.add(db, actor, deal)
        pings = allowances.per_day(actor, settings, f"trade_ping:{partner_id}", 1)
        return Offer(stored.id, deal, stored.expires_at, may_ping=pings.use(db))


def accept(store: Store, actor: Actor, offer_id: int) -> list[Received] | None:
    """None if either monster has changed or moved on, which closes the offer."""
    with store.writing_once(actor) as db:
        stored = _open_offer(db, actor, offer_id)
        if stored.partner_id != actor.user_id:
            raise Refusal(
                "Only the member who was asked can accept.",
                NextStep(lazy("Make your own offer with {command}."), "monster trade"),
            )
        trades.remove(db, offer_id)
        proposer = actor.other_member(stored.proposer_id)
        offered = monsters.by_id(db, proposer, stored.offered_id)
        wanted = monsters.by_id(db, actor, stored.wanted_id)
        deal = offered and wanted and Deal(proposer.user_id, actor.user_id, offered, wanted)
        if not deal or deal.terms != stored.terms:
            return None
        _require_free(db, actor, deal.wanted)
        _require_free(db, proposer, deal.offered)
        settings = servers.settings_of(db, actor.server_id)
        _require_a_trade_left(db, actor, settings)
        if not (theirs := _trades(proposer, settings)).use(db):
            raise Refusal(
                "The other member has already traded today.", retry_at=theirs.renews_at(db)
            )
        _trades(actor, settings).use(db)
        trades.swap(db, proposer, actor, deal)
        return [_receive(db, proposer, deal.wanted.id), _receive(db, actor, deal.offered.id)]


def close(store: Store, actor: Actor, offer_id: int) -> OpenOffer:
    """The partner declines, or the proposer withdraws."""
    with store.writing_once(actor) as db:
        stored = _open_offer(db, actor, offer_id)
        if actor.user_id not in (stored.proposer_id, stored.partner_id):
            raise Refusal(
                "That offer is between two other members.",
                NextStep(lazy("Make your own with {command}."), "monster trade"),
            )
        trades.remove(db, offer_id)
        return stored


def _proposed(
    db: Connection, actor: Actor, partner_id: int, offered_id: int, wanted_id: int
) -> Deal:
    partner = actor.other_member(partner_id)
    offers.require_can_answer(db, partner)
    offered = monsters.require(db, actor, offered_id)
    # The partner's is checked when they accept: now, it would give away a hidden challenger.
    _require_free(db, actor, offered)
    wanted = monsters.by_id(db, partner, wanted_id)
    if wanted is None or partner_id == actor.user_id:
        raise OutOfDate("The other member no longer has that monster.", _START_AGAIN)
    return Deal(actor.user_id, partner_id, offered, wanted)


def _open_offer(db: Connection, actor: Actor, offer_id: int) -> OpenOffer:
    if (stored := trades.find(db, actor, id=offer_id)) is None:
        raise Refusal(
            "That offer is over.",
            NextStep(lazy("Make another with {command}."), "monster trade"),
        )
    return stored


def _require_free(db: Connection, owner: Actor, monster: OwnedMonster) -> None:
    if offers.is_busy(db, owner, monster.id):
        raise Refusal(
            f"{monster.shown_name} is in an open invasion or challenge. "
            "It can be traded once that is over."
        )


def _require_a_trade_left(db: Connection, actor: Actor, settings: ServerSettings) -> None:
    if not (allowance := _trades(actor, settings)).left(db):
        raise Refusal("You have already traded today.", retry_at=allowance.renews_at(db))


def _trades(member: Actor, settings: ServerSettings) -> Allowance:
    return allowances.per_day(member, settings, "trade", TRADES_A_DAY)


def _receive(db: Connection, member: Actor, monster_id: int) -> Received:
    monster = monsters.require(db, member, monster_id)
    species = pokedex.in_use(db, member.server_id).species(monster.species or "")
    return Received(
        member.user_id, monster, species is not None and catches.record(db, member, species)
    )
