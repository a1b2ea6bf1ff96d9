"""The members whom a server's managers have blocked."""

from sqlalchemy import Connection, delete, insert, select

from kaijudex.actor import Actor
from kaijudex_db.models import Block


def block(db: Connection, member: Actor) -> bool:
    """False if the member was blocked already."""
    if db.scalar(select(Block.user_id).filter_by(**member.ids)) is not None:
        return False
    db.execute(insert(Block), member.ids)
    return True


def unblock(db: Connection, member: Actor) -> bool:
    """False if the member was not blocked."""
    return bool(db.execute(delete(Block).filter_by(**member.ids)).rowcount)


def blocked_in(db: Connection, server_id: int) -> list[int]:
    blocked = select(Block.user_id).filter_by(server_id=server_id)
    return list(db.scalars(blocked.order_by(Block.user_id)))
