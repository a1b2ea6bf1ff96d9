"""Open offers to trade, and the swap itself."""

from typing import Any

from sqlalchemy import Connection, Select, delete, insert, select

from kaijudex.actor import Actor
from kaijudex.language import current_language
from kaijudex.rules.owned_monster import OwnedMonster, name_after_trade
from kaijudex.rules.trade import TIME_TO_ANSWER, Deal, OpenOffer
from kaijudex.storage import monsters
from kaijudex_db.models.monsters import Trade

_COLUMNS = [getattr(Trade, name) for name in OpenOffer._fields]


def find(db: Connection, actor: Actor, **columns: int) -> OpenOffer | None:
    """The open offer with these values, in the actor's server."""
    row = db.execute(_open(actor).filter_by(**columns)).first()
    return OpenOffer(*row) if row else None


def involving(db: Connection, actor: Actor) -> list[OpenOffer]:
    """The open offers to the member and from them, the oldest first."""
    is_theirs = (Trade.partner_id == actor.user_id) | (Trade.proposer_id == actor.user_id)
    return [OpenOffer(*row) for row in db.execute(_open(actor).where(is_theirs).order_by(Trade.id))]


def add(db: Connection, actor: Actor, deal: Deal) -> OpenOffer:
    """A member has one offer at a time, so this takes the place of any other of theirs."""
    proposer = {"server_id": actor.server_id, "proposer_id": deal.proposer_id}
    db.execute(delete(Trade).filter_by(**proposer))
    new = insert(Trade).values(
        **proposer,
        partner_id=deal.partner_id,
        offered_id=deal.offered.id,
        wanted_id=deal.wanted.id,
        terms=deal.terms,
        language=current_language(),
        expires_at=actor.now + TIME_TO_ANSWER,
    )
    return OpenOffer(**db.execute(new.returning(*_COLUMNS)).one()._asdict())


def remove(db: Connection, id: int) -> None:
    db.execute(delete(Trade).filter_by(id=id))


def swap(db: Connection, proposer: Actor, partner: Actor, deal: Deal) -> None:
    """Each monster takes the other's place in its roster, as the active one too."""
    # Names and the active mark are unique in a roster, so one monster first steps aside.
    monsters.change(db, deal.offered, {"name_identity": "", "is_active": False})
    _hand_over(db, deal.wanted, proposer, in_place_of=deal.offered)
    _hand_over(db, deal.offered, partner, in_place_of=deal.wanted)


def _open(actor: Actor) -> Select[*tuple[Any, ...]]:
    return (
        select(*_COLUMNS).filter_by(server_id=actor.server_id).where(Trade.expires_at > actor.now)
    )


def _hand_over(
    db: Connection, monster: OwnedMonster, to: Actor, *, in_place_of: OwnedMonster
) -> None:
    name = name_after_trade(monster, monsters.besides(db, to, in_place_of))
    place = {"user_id": to.user_id, "is_active": in_place_of.is_active}
    monsters.change(db, monster, {**place, **monsters.name_columns(name)})
