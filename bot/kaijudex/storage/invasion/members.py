"""What other features ask about a member's monsters in invasions."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from kaijudex.storage.invasion import loading
from kaijudex_db.models.invasions import Defender, Invasion


def has_exp_at_stake(db: Connection, monster_id: int) -> bool:
    """Whether it has struck in an open invasion that will pay its member."""
    for sent in _sent(db, monster_id):
        own = loading.own_defenders(db, sent.invasion_id, sent.user_id)
        has_struck = any(defender.strikes for defender in own if defender.monster_id == monster_id)
        if has_struck and any(defender.is_paid for defender in own):
            return True
    return False


def _sent(db: Connection, monster_id: int) -> Sequence[loading.AnyRow]:
    in_open_one = (
        select(Defender)
        .join_from(Invasion, Invasion.defenders)
        .where(Invasion.battle_number.is_(None))
    )
    return db.execute(in_open_one.where(Defender.monster_id == monster_id)).all()
