"""What other features ask or change about a member's monsters in invasions."""

from sqlalchemy import Connection, select, update

from kaijudex.actor import Actor
from kaijudex.storage.invasion import loading
from kaijudex_db.models.invasions import Defender, Invasion


def is_defending(db: Connection, monster_id: int) -> bool:
    return _sent(db, monster_id) is not None


def has_exp_at_stake(db: Connection, monster_id: int) -> bool:
    """Whether it has struck in the open invasion, and that will pay its member."""
    if (sent := _sent(db, monster_id)) is None:
        return False
    own = loading.own_defenders(db, sent.invasion_id, sent.user_id)
    has_struck = any(defender.strikes for defender in own if defender.monster_id == monster_id)
    return has_struck and any(defender.is_paid for defender in own)


def _sent(db: Connection, monster_id: int) -> loading.AnyRow | None:
    in_open_one = (
        select(Defender)
        .join_from(Invasion, Invasion.defenders)
        .where(Invasion.battle_number.is_(None))
    )
    return db.execute(in_open_one.where(Defender.monster_id == monster_id)).first()


def forfeit(db: Connection, member: Actor) -> None:
    """For when a member's scores are cleared: the open invasion has none of theirs to take back."""
    is_open = select(Invasion.id).filter_by(server_id=member.server_id, battle_number=None)
    theirs = update(Defender).filter_by(user_id=member.user_id)
    db.execute(theirs.where(Defender.invasion_id.in_(is_open)).values(felled=0))
