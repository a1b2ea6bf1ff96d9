"""What concerns a member as a whole: a block, and the clearing of all that they have gained."""

from sqlalchemy import Connection, delete, insert, or_, select

from kaijudex.actor import Actor
from kaijudex.storage.invasion.members import forfeit
from kaijudex_db.models import Block, Catch, Challenge, Monster, Score, Trade


def block(db: Connection, member: Actor) -> bool:
    """False if the member was blocked already. Offers to or from them are withdrawn."""
    if db.scalar(select(Block.user_id).filter_by(**member.ids)) is not None:
        return False
    db.execute(insert(Block), member.ids)
    _withdraw_offers(db, member)
    return True


def unblock(db: Connection, member: Actor) -> bool:
    """False if the member was not blocked."""
    return bool(db.execute(delete(Block).filter_by(**member.ids)).rowcount)


def blocked_in(db: Connection, server_id: int) -> list[int]:
    blocked = select(Block.user_id).filter_by(server_id=server_id)
    return list(db.scalars(blocked.order_by(Block.user_id)))


def clear_progress(db: Connection, member: Actor) -> None:
    """Delete the member's monsters, catches, scores and open offers. History stays."""
    _withdraw_offers(db, member)
    forfeit(db, member)
    for table in (Monster, Catch, Score):
        db.execute(delete(table).filter_by(**member.ids))


def _withdraw_offers(db: Connection, member: Actor) -> None:
    for table, parties in (
        (Challenge, (Challenge.challenger_id, Challenge.opponent_id)),
        (Trade, (Trade.proposer_id, Trade.partner_id)),
    ):
        is_party = or_(*(party == member.user_id for party in parties))
        db.execute(delete(table).filter_by(server_id=member.server_id).where(is_party))
