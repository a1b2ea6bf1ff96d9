"""Putting battles into history, within the server's quota, and taking them out."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from kaijudex.errors import Refusal
from kaijudex.formats.battle_record import BattleRecord
from kaijudex.formats.limits import MIB
from kaijudex.rules.battle import Winner
from kaijudex.rules.names import identity
from kaijudex.services import allowances
from kaijudex.services.actor import Actor
from kaijudex.services.store import Store
from kaijudex_db.models import Battle, BattleFile, BattleTally, Server

UPLOAD = "upload"
INVASION = "invasion"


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


def store_upload(store: Store, actor: Actor, record: BattleRecord) -> BattleSummary:
    quota = store.settings.battle_quota_mib
    with store.changing(actor) as db:
        allowances.count_upload(db, store, actor)
        used = db.execute(select(Server.battle_bytes).filter_by(id=actor.server_id)).scalar_one()
        if used + len(record.packed) > quota * MIB:
            raise Refusal(
                f"This server's stored battles have reached their limit of {quota} MiB. "
                "Make room with /history delete, or ask the host to raise the limit."
            )
        return add(db, actor.server_id, record, UPLOAD, actor.user_id, actor.now)


def add(
    db: Connection,
    server_id: int,
    record: BattleRecord,
    kind: str,
    user_id: int | None,
    fought_at: datetime,
) -> BattleSummary:
    number = next_number(db, server_id)
    summary = BattleSummary(
        number, kind, user_id, fought_at, record.arrivals, record.defeated, record.first_in_line
    )
    key = {"server_id": server_id, "number": number}
    db.execute(insert(Battle), {**key, **vars(summary)})
    db.execute(insert(BattleFile), {**key, "packed": record.packed})
    if record.tallies:
        tallies = [
            {**key, "name_identity": identity(name), "name": name, "defeats": defeats}
            for name, defeats in record.tallies
        ]
        db.execute(insert(BattleTally), tallies)
    _count_bytes(db, server_id, len(record.packed))
    return summary


def remove(db: Connection, server_id: int, *conditions: ColumnElement[bool]) -> None:
    chosen = (Battle.server_id == server_id, *conditions)
    freed = db.scalar(select(func.sum(func.length(BattleFile.packed))).join(Battle).where(*chosen))
    db.execute(delete(Battle).where(*chosen))
    _count_bytes(db, server_id, -(freed or 0))


def next_number(db: Connection, server_id: int) -> int:
    counted = update(Server).values(last_history_number=Server.last_history_number + 1)
    number = counted.filter_by(id=server_id).returning(Server.last_history_number)
    return db.execute(number).scalar_one()


def _count_bytes(db: Connection, server_id: int, change: int) -> None:
    counted = update(Server).values(battle_bytes=Server.battle_bytes + change)
    db.execute(counted.filter_by(id=server_id))
