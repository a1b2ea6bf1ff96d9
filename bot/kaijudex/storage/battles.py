"""Putting battles into history, and taking them out. A server is charged for the room they take."""

from datetime import datetime

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, insert, select, update

from kaijudex.formats.battle_record import BattleRecord
from kaijudex.rules.history import BattleSummary
from kaijudex.rules.names import identity
from kaijudex_db.models import Battle, BattleFile, BattleTally, Invasion, Server

UPLOAD = "upload"
INVASION = "invasion"

# Measured on SQLite: a row and its index entries, with their share of part-filled pages.
_BYTES_A_BATTLE = 170
_BYTES_A_TALLY = 40
_PAGE_BYTES_PER_TEXT_BYTE = 1.1
_MAX_BYTES_LEFT_EMPTY_BY_A_FILE = 1024

_ADD_BATTLE, _ADD_FILE, _ADD_TALLIES = insert(Battle), insert(BattleFile), insert(BattleTally)
_COUNT_IN = (
    update(Server)
    .where(Server.id == bindparam("server_id"))
    .values(
        last_history_number=Server.last_history_number + 1,
        battle_bytes=Server.battle_bytes + bindparam("size"),
    )
    .returning(Server.last_history_number)
)


def add(
    db: Connection,
    server_id: int,
    record: BattleRecord,
    kind: str,
    user_id: int | None,
    fought_at: datetime,
) -> BattleSummary:
    size = size_of(record)
    number, extra_bytes = next_number(db, server_id, size), size - len(record.packed)
    key = {"server_id": server_id, "number": number}
    outcome = (record.arrivals, record.defeated, record.first_in_line)
    summary = BattleSummary(number, kind, user_id, fought_at, *outcome, notes=record.notes)
    db.execute(_ADD_BATTLE, {**key, **vars(summary)})
    notes = "\n".join(record.notes) or None
    db.execute(_ADD_FILE, dict(key, packed=record.packed, notes=notes, extra_bytes=extra_bytes))
    if record.tallies:
        tallies = [
            {**key, "name_identity": identity(name), "name": name, "defeats": defeats}
            for name, defeats in record.tallies
        ]
        db.execute(_ADD_TALLIES, tallies)
    return summary


def remove(db: Connection, server_id: int, *conditions: ColumnElement[bool]) -> None:
    """Removes battles, and frees their quota. An invasion takes its line and defenders along."""
    chosen = (Battle.server_id == server_id, *conditions)
    charged = func.length(BattleFile.packed) + BattleFile.extra_bytes
    freed = db.scalar(select(func.sum(charged)).join_from(Battle, Battle.file).where(*chosen))
    if freed is None:
        return
    is_chosen = Invasion.battle_number.in_(select(Battle.number).where(*chosen).correlate(None))
    db.execute(delete(Invasion).where(Invasion.server_id == server_id, is_chosen))
    db.execute(delete(Battle).where(*chosen))
    counted_out = update(Server).values(battle_bytes=Server.battle_bytes - int(freed))
    db.execute(counted_out.filter_by(id=server_id))


def next_number(db: Connection, server_id: int, size: int = 0) -> int:
    """Counts an entry into the server's history, and charges for its size in bytes."""
    return db.execute(_COUNT_IN, {"server_id": server_id, "size": size}).scalar_one()


def size_of(record: BattleRecord) -> int:
    """Estimates the bytes that a battle takes in the database, which its server is charged."""
    # A tally holds its name three times: as shown, as the key and in the key's index.
    texts = [*record.notes, record.first_in_line or "", *(3 * name for name, _ in record.tallies)]
    text_bytes = round(_PAGE_BYTES_PER_TEXT_BYTE * len("".join(texts).encode()))
    left_empty = min(len(record.packed) // 2, _MAX_BYTES_LEFT_EMPTY_BY_A_FILE)
    rows = _BYTES_A_BATTLE + _BYTES_A_TALLY * len(record.tallies)
    return len(record.packed) + rows + text_bytes + left_empty
