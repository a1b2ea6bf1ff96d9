"""Trading one monster for another. The proposer picks both, and the partner agrees or not."""

from dataclasses import dataclass, field
from datetime import datetime

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, OutOfDate, Refusal
from kaijudex.language import _, current_language, lazy, speaking
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.rules.server_settings import ServerSettings
from kaijudex.rules.trade import OFFERS_A_DAY, TRADES_A_DAY, Change, Deal, OpenOffer
from kaijudex.services import offers
from kaijudex.storage import Connection, allowances, catches, monsters, pokedex, servers, trades
from kaijudex.storage.allowances import Allowance, Kind
from kaijudex.storage.store import Store

_START_AGAIN = NextStep(lazy("Start again with {command}."), "monster trade")
_CHANGES = {
    Change.SPECIES: lazy("{name} has become another species."),
    Change.NAME: lazy("One of the two monsters has been renamed {name}."),
    Change.ANYTHING: lazy("One of the two monsters has changed."),
}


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
    language: str


@dataclass(frozen=True)
class Received:
    """One member's half of a finished trade."""

    user_id: int
    monster: OwnedMonster
    is_new_species: bool
    language: str
    """The offer's."""


@dataclass(frozen=True)
class CalledOff:
    """An offer that no longer stands."""

    reason: str
    language: str = field(default_factory=current_language)


def choices(store: Store, actor: Actor, partner_id: int, *, theirs: bool) -> list[OwnedMonster]:
    """The actor's monsters or the partner's, once it is clear that the two could trade."""
    if partner_id == actor.user_id:
        raise Refusal(_("You cannot trade with yourself. Choose another member."))
    with store.reading(actor) as db:
        _require_a_trade_left(db, actor, servers.settings_of(db, actor.server_id))
        partner = actor.other_member(partner_id)
        offers.require_can_answer(db, partner)
        if not (own := monsters.all_of(db, actor)):
            raise Refusal(
                _("You have no monster to offer."),
                NextStep(lazy("Get one with {command}."), "catch"),
            )
        if not (partners := monsters.all_of(db, partner)):
            raise Refusal(_("That member has no monster to trade yet. Choose another member."))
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
        if reason := _change(deal, terms):
            raise OutOfDate(reason, _START_AGAIN)
        settings = servers.settings_of(db, actor.server_id)
        _require_a_trade_left(db, actor, settings)
        allowance = allowances.per_day(actor, settings, Kind.TRADE_OFFER, OFFERS_A_DAY)
        if not allowance.use(db):
            raise Refusal(
                _("You have made today's {limit} offers.", limit=allowance.limit),
                retry_at=allowance.renews_at(db),
            )
        same = {"offered_id": offered_id, "wanted_id": wanted_id, "terms": deal.terms}
        members = {"proposer_id": actor.user_id, "partner_id": partner_id}
        stored = trades.find(db, actor, **members, **same) or trades.add(db, actor, deal)
        pings = allowances.per_day(actor, settings, Kind.TRADE_PING.about(partner_id), 1)
        return Offer(stored.id, deal, stored.expires_at, pings.use(db), stored.language)


def show(store: Store, actor: Actor, offer_id: int) -> Offer:
    with store.reading(actor) as db:
        stored = _open_offer(db, actor, offer_id)
        if isinstance(deal := _standing(db, actor, stored), CalledOff):
            raise OutOfDate(deal.reason, _START_AGAIN)
        return Offer(stored.id, deal, stored.expires_at, may_ping=False, language=stored.language)


def standing_offers(db: Connection, actor: Actor) -> dict[int, Deal]:
    """By id, those to the member and from them."""
    deals = {stored.id: _standing(db, actor, stored) for stored in trades.involving(db, actor)}
    return {id: deal for id, deal in deals.items() if isinstance(deal, Deal)}


def _standing(db: Connection, actor: Actor, stored: OpenOffer) -> Deal | CalledOff:
    """The offer's deal as it is now, unless a monster's owner, species or name has changed."""
    offered = monsters.by_id(db, actor.other_member(stored.proposer_id), stored.offered_id)
    wanted = monsters.by_id(db, actor.other_member(stored.partner_id), stored.wanted_id)
    if offered is None:
        return CalledOff(_("The monster that was offered has another owner now."))
    if wanted is None:
        return CalledOff(_("The monster that was asked for has another owner now."))
    deal = Deal(stored.proposer_id, stored.partner_id, offered, wanted)
    return CalledOff(reason) if (reason := _change(deal, stored.terms)) else deal


def accept(store: Store, actor: Actor, offer_id: int) -> list[Received] | CalledOff:
    """Either way, the offer is then over."""
    with store.writing_once(actor) as db:
        stored = _open_offer(db, actor, offer_id)
        if stored.partner_id != actor.user_id:
            raise Refusal(
                _("Only the member who was asked can accept."),
                NextStep(lazy("Make your own offer with {command}."), "monster trade"),
            )
        trades.remove(db, offer_id)
        with speaking(stored.language):
            if isinstance(deal := _standing(db, actor, stored), CalledOff):
                return deal
        proposer = actor.other_member(stored.proposer_id)
        _require_free(db, actor, deal.wanted)
        _require_free(db, proposer, deal.offered)
        settings = servers.settings_of(db, actor.server_id)
        _require_a_trade_left(db, actor, settings)
        if not (theirs := _trades(proposer, settings)).use(db):
            raise Refusal(
                _("The other member has already traded today."), retry_at=theirs.renews_at(db)
            )
        _trades(actor, settings).use(db)
        trades.swap(db, proposer, actor, deal)
        halves = ((proposer, deal.wanted), (actor, deal.offered))
        return [_receive(db, member, monster.id, stored.language) for member, monster in halves]


def close(store: Store, actor: Actor, offer_id: int) -> OpenOffer:
    """The partner declines, or the proposer withdraws."""
    with store.writing_once(actor) as db:
        stored = _open_offer(db, actor, offer_id)
        if actor.user_id not in (stored.proposer_id, stored.partner_id):
            raise Refusal(
                _("That offer is between two other members."),
                NextStep(lazy("Make your own offer with {command}."), "monster trade"),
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
        raise OutOfDate(_("The other member no longer has that monster."), _START_AGAIN)
    return Deal(actor.user_id, partner_id, offered, wanted)


def _change(deal: Deal, terms: int) -> str | None:
    if (found := deal.change_since(terms)) is None:
        return None
    change, monster = found
    return _CHANGES[change](name=monster.shown_name)


def _open_offer(db: Connection, actor: Actor, offer_id: int) -> OpenOffer:
    if (stored := trades.find(db, actor, id=offer_id)) is None:
        raise Refusal(
            _(
                "That offer is over: it was answered, replaced or left for a day, "
                "or one of its monsters was released."
            ),
            NextStep(lazy("Make a new offer with {command}."), "monster trade"),
        )
    return stored


def _require_free(db: Connection, owner: Actor, monster: OwnedMonster) -> None:
    if offers.is_busy(db, owner, monster.id):
        raise Refusal(
            _(
                "{name} is in an open invasion or challenge. It can be traded once that is over.",
                name=monster.shown_name,
            )
        )


def _require_a_trade_left(db: Connection, actor: Actor, settings: ServerSettings) -> None:
    if not (allowance := _trades(actor, settings)).left(db):
        raise Refusal(_("You have already traded today."), retry_at=allowance.renews_at(db))


def _trades(member: Actor, settings: ServerSettings) -> Allowance:
    return allowances.per_day(member, settings, Kind.TRADE, TRADES_A_DAY)


def _receive(db: Connection, member: Actor, monster_id: int, language: str) -> Received:
    monster = monsters.require(db, member, monster_id)
    species = pokedex.in_use(db, member.server_id).species(monster.species or "")
    if monster.species and species is None:
        catches.record_absent(db, member, monster.species)
    is_new = species is not None and catches.record(db, member, species)
    return Received(member.user_id, monster, is_new, language)
