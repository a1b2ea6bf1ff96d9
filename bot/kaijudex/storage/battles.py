"""Putting battles into history, and taking them out."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, insert, select, update

from kaijudex.formats.battle_record import BattleRecord
from kaijudex.rules.battle import Winner
from kaijudex.rules.names import identity
from kaijudex_db.models import Battle, BattleFile, BattleTally, Server

UPLOAD = "upload"
INVASION = "invasion"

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


@dataclass(frozen=True)
class BattleSummary:
    number: int
    kind: str
    user_id: int | None
    fought_at: datetime
    arrivals: int
    defeated: int
    first_in_line: str | None

    @property
    def winner(self) -> Winner:
        return Winner.given(self.first_in_line)

    @property
    def author_id(self) -> int | None:
        return self.user_id

    @property
    def outcome(self) -> str:
        kind = "Invasion" if self.kind == INVASION else "Battle"
        if self.first_in_line is None:
            return f"{kind} won, {self.defeated:,} defeated"
        return f"{kind} lost to {self.first_in_line}"


def add(
    db: Connection,
    server_id: int,
    record: BattleRecord,
    kind: str,
    user_id: int | None,
    fought_at: datetime,
) -> BattleSummary:
    number = next_number(db, server_id, len(record.packed))
    summary = BattleSummary(
        number, kind, user_id, fought_at, record.arrivals, record.defeated, record.first_in_line
    )
    key = {"server_id": server_id, "number": number}
    db.execute(_ADD_BATTLE, {**key, **vars(summary)})
    db.execute(_ADD_FILE, {**key, "packed": record.packed})
    if record.tallies:
        tallies = [
            {**key, "name_identity": identity(name), "name": name, "defeats": defeats}
            for name, defeats in record.tallies
        ]
        db.execute(_ADD_TALLIES, tallies)
    return summary


def remove(db: Connection, server_id: int, *conditions: ColumnElement[bool]) -> None:
    chosen = (Battle.server_id == server_id, *conditions)
    freed = db.scalar(select(func.sum(func.length(BattleFile.packed))).join(Battle).where(*chosen))
    db.execute(delete(Battle).where(*chosen))
    counted_out = update(Server).values(battle_bytes=Server.battle_bytes - (freed or 0))
    db.execute(counted_out.filter_by(id=server_id))


def next_number(db: Connection, server_id: int, size: int = 0) -> int:
    """Count a new entry, of this many bytes, into the server's history."""
    return db.execute(_COUNT_IN, {"server_id": server_id, "size": size}).scalar_one()
