"""What other features ask or change about a member's monsters in invasions."""

from sqlalchemy import Connection, select, update

from kaijudex.actor import Actor
from kaijudex.storage.invasion import loading
from kaijudex_db.models.invasions import Defender, Invasion

_IN_THE_OPEN_ONE = (
    select(Invasion.id, Defender.user_id).join(Defender).where(Invasion.battle_number.is_(None))
)


def is_defending(db: Connection, monster_id: int) -> bool:
    return db.scalar(_IN_THE_OPEN_ONE.where(Defender.monster_id == monster_id)) is not None


def has_exp_at_stake(db: Connection, monster_id: int) -> bool:
    """Whether it has struck in the open invasion, and that will pay its member."""
    if (
        row := db.execute(_IN_THE_OPEN_ONE.where(Defender.monster_id == monster_id)).first()
    ) is None:
        return False
    own = loading.own_defenders(db, row.id, row.user_id)
    has_struck = any(defender.strikes for defender in own if defender.monster_id == monster_id)
    return has_struck and any(defender.is_paid for defender in own)


def rename_monster(db: Connection, monster_id: int, name: str) -> None:
    """In every invasion that it was sent to. Deleted data stays anonymous."""
    sent = update(Defender).where(Defender.monster_id == monster_id, Defender.user_id.is_not(None))
    db.execute(sent.values(name=name))


def forfeit(db: Connection, member: Actor) -> None:
    """For when a member's scores are cleared: the open invasion has none of theirs to take back."""
    is_open = select(Invasion.id).filter_by(server_id=member.server_id, battle_number=None)
    theirs = update(Defender).filter_by(user_id=member.user_id)
    db.execute(theirs.where(Defender.invasion_id.in_(is_open)).values(felled=0))
