"""All that is stored about one member: listing it, and deleting it.

A table with `server_id` and a column in `_MEMBERS` is found here by itself. Its rows are
exported, and a reset or an erasure deletes them, unless it is named in `_NOT_PROGRESS`.
"""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, Table, delete, or_, select, union, update

from kaijudex.actor import Actor
from kaijudex.storage import battles
from kaijudex.storage.invasion import forget_striker
from kaijudex_db import models
from kaijudex_db.models import Battle, Challenge, Defender, Fight, Invasion

_MEMBERS = {"user_id", "challenger_id", "opponent_id", "proposer_id", "partner_id", "starter_id"}
_NOT_PROGRESS = {"blocks", "allowance_uses", "import_previews", "battles", "fights", "invasions"}
_TABLES = {
    name: table
    for name, table in models.Base.metadata.tables.items()
    if "server_id" in table.columns and _MEMBERS.intersection(table.columns.keys())
}
# Each table that keeps a copy of a monster's name, with its columns: name, monster and member.
_NAME_COPIES: list[tuple[Any, ...]] = [
    (Fight, Fight.challenger_monster, Fight.challenger_monster_id, Fight.challenger_id),
    (Fight, Fight.opponent_monster, Fight.opponent_monster_id, Fight.opponent_id),
    (Defender, Defender.name, Defender.monster_id, Defender.user_id),
]


def queries_by_table(member: Actor) -> dict[str, Select[*tuple[Any, ...]]]:
    """Build the query for the member's rows in each table, but for their battles' files."""
    queries = {
        name: select(table).where(_is_theirs(table, member)).order_by(*table.primary_key)
        for name, table in _TABLES.items()
    }
    # The other columns would show an opponent the hidden monster and the coin.
    queries["challenges"] = queries["challenges"].with_only_columns(
        Challenge.challenger_id, Challenge.opponent_id, Challenge.expires_at
    )
    sent = (Invasion.server_id == member.server_id, Defender.user_id == member.user_id)
    return queries | {
        "attacks": select(models.Attack).join(models.Monster).filter_by(**member.ids),
        "defenders": select(Defender).join(Invasion).where(*sent),
        "defender_attacks": select(models.DefenderAttack)
        .join(Defender)
        .join(Invasion)
        .where(*sent),
    }


def withdraw_offers(db: Connection, member: Actor) -> None:
    for table in (_TABLES["challenges"], _TABLES["trades"]):
        db.execute(delete(table).where(_is_theirs(table, member)))


def clear_progress(db: Connection, member: Actor) -> None:
    for name, table in _TABLES.items():
        if name not in _NOT_PROGRESS:
            db.execute(delete(table).where(_is_theirs(table, member)))


def erase(db: Connection, member: Actor, anonymous_name: str) -> None:
    """Remove what is the member's alone, and take their id and names off what they shared."""
    server, user = member.server_id, member.user_id
    clear_progress(db, member)
    forget_striker(db, member)
    battles.remove(db, server, Battle.user_id == user, Battle.kind == battles.UPLOAD)
    db.execute(delete(models.ImportPreview).filter_by(**member.ids))
    db.execute(delete(Fight).filter_by(server_id=server, challenger_id=user, is_spar=True))
    sent = update(Defender).where(_in_server(Defender, member))
    db.execute(sent.filter_by(user_id=user).values(prize=None))
    _anonymise(db, member, anonymous_name)
    db.execute(update(Battle).filter_by(**member.ids).values(user_id=None))
    db.execute(
        update(Invasion).filter_by(server_id=server, starter_id=user).values(starter_id=None)
    )
    # Only its members' later fights prune a practice fight, so one with no member would stay.
    practice = delete(Fight).filter_by(server_id=server, is_practice=True)
    db.execute(practice.filter_by(challenger_id=None, opponent_id=None))


def _is_theirs(table: Table, member: Actor) -> ColumnElement[bool]:
    parties = [column for column in table.columns if column.name in _MEMBERS]
    is_party = or_(*(party == member.user_id for party in parties))
    return (table.columns.server_id == member.server_id) & is_party


def names_used(db: Connection, member: Actor) -> list[str]:
    """Lists the names under which the member's monsters have fought or defended."""
    queries = (
        select(name).where(_in_server(table, member), user == member.user_id)
        for table, name, _, user in _NAME_COPIES
    )
    return sorted(db.scalars(union(*queries)))


def replace_names(
    db: Connection, member: Actor, old_names: Collection[str], monster_id: int | None, new_name: str
) -> None:
    """Renames in games where the member used an old name, or where the monster played."""
    for table, name, monster, user in _NAME_COPIES:
        is_meant = (user == member.user_id) & name.in_(old_names)
        if monster_id:
            is_meant |= (monster == monster_id) & user.is_not(None)  # Erased data stays anonymous.
        db.execute(
            update(table).where(_in_server(table, member), is_meant).values({name: new_name})
        )


def _anonymise(db: Connection, member: Actor, new_name: str) -> None:
    for table, name, monster, user in _NAME_COPIES:
        theirs = update(table).where(_in_server(table, member), user == member.user_id)
        db.execute(theirs.values({name: new_name, monster: None, user: None}))


def _in_server(table: type[Defender | Fight], member: Actor) -> ColumnElement[bool]:
    if issubclass(table, Defender):
        return table.invasion_id.in_(select(Invasion.id).filter_by(server_id=member.server_id))
    return table.server_id == member.server_id
