"""The copies of monsters' names that games keep. They outlive a release, a trade or a reset."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, select, union, update

from kaijudex.actor import Actor
from kaijudex_db.models import Defender, Fight, Invasion

_COPIES: list[tuple[Any, ...]] = [
    # A table, and its columns for the name, the monster and the member.
    (Fight, Fight.challenger_monster, Fight.challenger_monster_id, Fight.challenger_id),
    (Fight, Fight.opponent_monster, Fight.opponent_monster_id, Fight.opponent_id),
    (Defender, Defender.name, Defender.monster_id, Defender.user_id),
]


def used_by(db: Connection, member: Actor) -> list[str]:
    queries = (
        select(name).where(in_server(table, member), user == member.user_id)
        for table, name, _, user in _COPIES
    )
    return sorted(db.scalars(union(*queries)))


def replace(
    db: Connection, member: Actor, old_names: Collection[str], monster_id: int | None, new_name: str
) -> None:
    """Wherever the member used an old name, and wherever the monster played, for any owner."""
    for table, name, monster, user in _COPIES:
        is_meant = (user == member.user_id) & name.in_(old_names)
        if monster_id:
            is_meant |= (monster == monster_id) & user.is_not(None)  # Erased data stays anonymous.
        db.execute(update(table).where(in_server(table, member), is_meant).values({name: new_name}))


def anonymise(db: Connection, member: Actor, new_name: str) -> None:
    for table, name, monster, user in _COPIES:
        theirs = update(table).where(in_server(table, member), user == member.user_id)
        db.execute(theirs.values({name: new_name, monster: None, user: None}))


def in_server(table: type[Defender | Fight], member: Actor) -> ColumnElement[bool]:
    if issubclass(table, Defender):
        return table.invasion_id.in_(select(Invasion.id).filter_by(server_id=member.server_id))
    return table.server_id == member.server_id
