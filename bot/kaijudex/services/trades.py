"""Trading one monster for another. The proposer picks both, and the partner agrees or not."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, delete, select
from sqlalchemy.orm import Session

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, OutOfDate, Refusal
from kaijudex.language import _, current_language, lazy, speaking
from kaijudex.rules.monster_names import name_after_trade
from kaijudex.rules.names import fingerprint
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.services import offers
from kaijudex.storage import catching, monsters
from kaijudex.storage.allowances import Allowance, Kind
from kaijudex.storage.store import Store, session_on
from kaijudex_db.models import Trade

TRADES_A_DAY = 1
OFFERS_A_DAY = 5

_START_AGAIN = NextStep(lazy("Start again with {command}."), "monster trade")
_MAKE_YOUR_OWN = NextStep(lazy("Make your own offer with {command}."), "monster trade")


@dataclass(frozen=True)
class Deal:
    """Who would give what to whom."""

    proposer_id: int
    partner_id: int
    offered: OwnedMonster
    wanted: OwnedMonster

    @property
    def shown(self) -> dict[str, str | None]:
        """What the members agree to, by its column in `trades`. Exp and attacks may change."""
        return {
            "offered_name": self.offered.name,
            "offered_species": self.offered.species,
            "wanted_name": self.wanted.name,
            "wanted_species": self.wanted.species,
        }

    @property
    def terms(self) -> int:
        """What is `shown`, as a number that fits a button's id."""
        return fingerprint(repr(self.shown))


class Tradable(NamedTuple):
    """The monsters that a picker lists, and how many it leaves out as busy."""

    free: list[OwnedMonster]
    busy: int


class Offer(NamedTuple):
    """A deal that waits for the partner's answer."""

    id: int
    deal: Deal
    expires_at: datetime
    may_ping: bool
    language: str


class Received(NamedTuple):
    """One member's half of a finished trade."""

    user_id: int
    monster: OwnedMonster
    is_new_species: bool
    ends_an_offer: bool
    """Whether the monster was in another offer too."""
    language: str


class CalledOff(NamedTuple):
    """An offer that no longer stands, with the reason in the offer's language."""

    reason: str
    language: str


def choices(store: Store, actor: Actor, partner_id: int, *, theirs: bool) -> Tradable:
    """Lists the actor's monsters or the partner's, once it is clear that the two could trade."""
    if partner_id == actor.user_id:
        raise Refusal(_("You cannot trade with yourself. Choose another member."))
    with store.reading(actor) as db:
        _require_a_trade_left(db, actor)
        partner = actor.other_member(partner_id)
        offers.require_can_answer(db, partner)
        own = _choices(db, actor, offers.busy_ids(db, actor))
        # The partner's challenger is listed, since leaving it out would give it away.
        partners = _choices(db, partner, offers.defending_ids(db, partner))
    if not own.free:
        raise Refusal(
            _("All your monsters are in an open invasion or challenge.")
            if own.busy
            else _("You have no monster to offer."),
            NextStep(lazy("Get one with {command}."), "catch"),
        )
    if not partners.free:
        raise Refusal(
            _("All that member's monsters are in an open invasion. Trade once it is over.")
            if partners.busy
            else _("That member has no monster to trade yet. Choose another member.")
        )
    return partners if theirs else own


def preview(
    store: Store, actor: Actor, partner_id: int, offered_id: int, wanted_id: int
) -> tuple[Deal, bool]:
    """Returns a deal that the member could offer, and whether it would replace their open offer."""
    with store.reading(actor) as db:
        own_offer = db.execute(_open(actor).filter_by(proposer_id=actor.user_id)).first()
        return _proposed(db, actor, partner_id, offered_id, wanted_id), bool(own_offer)


def offer(
    store: Store, actor: Actor, partner_id: int, offered_id: int, wanted_id: int, terms: int
) -> Offer:
    """Offers the deal whose `terms` a preview showed. It replaces the member's other offer."""
    with store.writing_once(actor) as db, session_on(db) as session:
        deal = _proposed(db, actor, partner_id, offered_id, wanted_id)
        if deal.terms != terms:
            raise OutOfDate(_("One of the two monsters has changed."), _START_AGAIN)
        _require_a_trade_left(db, actor)
        Allowance(db, actor, Kind.TRADE_OFFER, OFFERS_A_DAY).use_or_refuse(
            _("You have made today's {limit} offers.", limit=OFFERS_A_DAY)
        )
        own = {"server_id": actor.server_id, "proposer_id": actor.user_id}
        picks = {"partner_id": partner_id, "offered_id": offered_id, "wanted_id": wanted_id}
        columns = own | picks | deal.shown
        # The same offer again keeps its id, so that the buttons of its first post still work.
        if (trade := session.scalar(_open(actor).filter_by(**columns))) is None:
            db.execute(delete(Trade).filter_by(**own))
            expires_at = actor.now + offers.TIME_TO_ANSWER
            trade = Trade(**columns, language=current_language(), expires_at=expires_at)
            session.add(trade)
            session.flush()
        may_ping = Allowance(db, actor, Kind.TRADE_PING.about(partner_id), 1).use()
        return Offer(trade.id, deal, trade.expires_at, may_ping, trade.language)


def show(store: Store, actor: Actor, offer_id: int) -> Offer:
    with store.reading(actor) as db, session_on(db) as session:
        trade = _require_open(session, actor, offer_id)
        if isinstance(deal := _deal_or_reason(db, actor, trade), str):
            raise OutOfDate(deal, _START_AGAIN)
        return Offer(trade.id, deal, trade.expires_at, may_ping=False, language=trade.language)


def accept(store: Store, actor: Actor, offer_id: int) -> list[Received] | CalledOff:
    """Swaps the monsters, or says why the offer no longer stands. Either way it is then over."""
    with store.writing_once(actor) as db, session_on(db) as session:
        trade = _require_open(session, actor, offer_id)
        if trade.partner_id != actor.user_id:
            raise Refusal(_("Only the member who was asked can accept."), _MAKE_YOUR_OWN)
        session.delete(trade)
        session.flush()
        with speaking(trade.language):
            if isinstance(deal := _deal_or_reason(db, actor, trade), str):
                return CalledOff(deal, trade.language)
        proposer = actor.other_member(trade.proposer_id)
        _require_free(db, actor, deal.wanted)
        _require_free(db, proposer, deal.offered)
        _require_a_trade_left(db, actor).use()
        theirs = Allowance(db, proposer, Kind.TRADE, TRADES_A_DAY)
        theirs.use_or_refuse(_("The other member has already traded today."))
        ends = is_offered(db, actor, deal.wanted), is_offered(db, proposer, deal.offered)
        # Names and the active mark are unique in a roster, so one monster first gives up both.
        monsters.change(db, deal.offered, {"name_identity": "", "is_active": False})
        first = _hand_over(db, deal.wanted, proposer, in_place_of=deal.offered)
        second = _hand_over(db, deal.offered, actor, in_place_of=deal.wanted)
        return [
            Received(proposer.user_id, *first, ends[0], trade.language),
            Received(actor.user_id, *second, ends[1], trade.language),
        ]


def close(store: Store, actor: Actor, offer_id: int) -> tuple[int, int, str]:
    """Declines or withdraws an offer. Returns its proposer's id, its partner's and its language."""
    with store.writing_once(actor) as db, session_on(db) as session:
        trade = _require_open(session, actor, offer_id)
        if actor.user_id not in (trade.proposer_id, trade.partner_id):
            raise Refusal(_("That offer is between two other members."), _MAKE_YOUR_OWN)
        session.delete(trade)
        return trade.proposer_id, trade.partner_id, trade.language


def standing_offers(db: Connection, actor: Actor, *where: ColumnElement[bool]) -> dict[int, Deal]:
    """Finds the offers to the member and from them that could still be accepted, by id."""
    is_theirs = (Trade.partner_id == actor.user_id) | (Trade.proposer_id == actor.user_id)
    with session_on(db) as session:
        trades = session.scalars(_open(actor).where(is_theirs, *where).order_by(Trade.id)).all()
        deals = {trade.id: _deal_or_reason(db, actor, trade) for trade in trades}
    return {id: deal for id, deal in deals.items() if isinstance(deal, Deal)}


def is_offered(db: Connection, owner: Actor, monster: OwnedMonster) -> bool:
    """Says whether a monster is either half of a standing offer."""
    has_it = (Trade.offered_id == monster.id) | (Trade.wanted_id == monster.id)
    return bool(standing_offers(db, owner, has_it))


def _open(actor: Actor) -> Select[Trade]:
    return select(Trade).filter_by(server_id=actor.server_id).where(Trade.expires_at > actor.now)


def _require_open(session: Session, actor: Actor, offer_id: int) -> Trade:
    if (trade := session.scalar(_open(actor).filter_by(id=offer_id))) is None:
        raise Refusal(
            _(
                "That offer is over: it was answered, withdrawn, replaced or left for a day, "
                "or one of its monsters or members can no longer trade."
            ),
            NextStep(lazy("Make a new offer with {command}."), "monster trade"),
        )
    return trade


def _deal_or_reason(db: Connection, actor: Actor, trade: Trade) -> Deal | str:
    """Reads an offer's deal as it is now, or says whose owner, species or name has changed."""
    offered = monsters.by_id(db, actor.other_member(trade.proposer_id), trade.offered_id)
    wanted = monsters.by_id(db, actor.other_member(trade.partner_id), trade.wanted_id)
    if offered is None:
        return _("The monster that was offered has another owner now.")
    if wanted is None:
        return _("The monster that was asked for has another owner now.")
    for monster, name, species in (
        (offered, trade.offered_name, trade.offered_species),
        (wanted, trade.wanted_name, trade.wanted_species),
    ):
        if monster.species != species:
            return _("{name} has become another species.", name=monster.shown_name)
        if monster.name != name:
            return _("One of the two monsters has been renamed {name}.", name=monster.shown_name)
    return Deal(trade.proposer_id, trade.partner_id, offered, wanted)


def _choices(db: Connection, owner: Actor, busy_ids: set[int | None]) -> Tradable:
    owned = monsters.all_of(db, owner)
    free = [monster for monster in owned if monster.id not in busy_ids]
    return Tradable(free, len(owned) - len(free))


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


def _require_free(db: Connection, owner: Actor, monster: OwnedMonster) -> None:
    if monster.id in offers.busy_ids(db, owner):
        raise Refusal(
            _(
                "{name} is in an open invasion or challenge. It can be traded once that is over.",
                name=monster.shown_name,
            )
        )


def _require_a_trade_left(db: Connection, actor: Actor) -> Allowance:
    if not (allowance := Allowance(db, actor, Kind.TRADE, TRADES_A_DAY)).left():
        raise Refusal(_("You have already traded today."), retry_at=allowance.renews_at())
    return allowance


def _hand_over(
    db: Connection, monster: OwnedMonster, to: Actor, *, in_place_of: OwnedMonster
) -> tuple[OwnedMonster, bool]:
    """Moves a monster into another's place. Returns it, and whether its species is a new catch."""
    name = name_after_trade(monster, monsters.names_of(db, to, besides=in_place_of))
    place = {"user_id": to.user_id, "is_active": in_place_of.is_active}
    monsters.change(db, monster, {**place, **monsters.name_columns(name)})
    is_new = monster.species is not None and catching.record(db, to, monster.species)
    return monsters.require(db, to, monster.id), is_new
