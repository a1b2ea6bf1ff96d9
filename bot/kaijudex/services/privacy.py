"""A member's own data in one server: all of it out, or all of it gone.

A table with `server_id` and a column in `_MEMBERS` is found here by itself. Its rows are
exported, and a reset or an erasure deletes them, unless it is named in `_NOT_PROGRESS`.
"""

import io
import json
from base64 import b64encode
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, Table, delete, or_, select, update

from kaijudex.actor import Actor
from kaijudex.errors import Refusal
from kaijudex.formats.battle_record import unpack
from kaijudex.formats.limits import MIB
from kaijudex.language import _
from kaijudex.rules.monster_names import ANONYMOUS_MONSTER
from kaijudex.storage import battles
from kaijudex.storage.invasion import forget_striker
from kaijudex.storage.store import Store
from kaijudex_db import models
from kaijudex_db.models import Battle, BattleFile, Challenge, Defender, Fight, Invasion

_MAX_ARRIVALS_EXPORTED = 16 * MIB
_MEMBERS = {"user_id", "challenger_id", "opponent_id", "proposer_id", "partner_id", "starter_id"}
_NOT_PROGRESS = {"blocks", "allowance_uses", "import_previews", "battles", "fights", "invasions"}
_TABLES = {
    name: table
    for name, table in models.Base.metadata.tables.items()
    if "server_id" in table.columns and _MEMBERS.intersection(table.columns.keys())
}
# Each table that keeps a copy of a monster's name, with its columns: name, monster and member.
NAME_COPIES: list[tuple[Any, ...]] = [
    (Fight, Fight.challenger_monster, Fight.challenger_monster_id, Fight.challenger_id),
    (Fight, Fight.opponent_monster, Fight.opponent_monster_id, Fight.opponent_id),
    (Defender, Defender.name, Defender.monster_id, Defender.user_id),
]


def export(store: Store, actor: Actor, max_bytes: int | None = None) -> bytes:
    """Writes JSON with a list of rows for each table that holds anything of the member's."""
    output = io.BytesIO()
    with (
        store.reading(actor, even_if_blocked=True) as db,
        closing(_json_in_pieces(db, actor)) as pieces,
    ):
        for piece in pieces:
            output.write(piece.encode())
            if max_bytes and output.tell() > max_bytes:
                raise Refusal(
                    _(
                        "Your data is too large to send through Discord. "
                        "The host can export it with the kaijudex command line."
                    )
                )
    return output.getvalue()


def erase(store: Store, member: Actor) -> None:
    """Removes what is the member's alone, and takes their id and names off what they shared.

    A block and today's limits stay, or this would evade them.
    """
    server, user = member.server_id, member.user_id
    with store.writing_once(member, even_if_blocked=True) as db:
        clear_progress(db, member)
        forget_striker(db, member)
        battles.remove(db, server, Battle.user_id == user, Battle.kind == battles.UPLOAD)
        db.execute(delete(models.ImportPreview).filter_by(**member.ids))
        db.execute(delete(Fight).filter_by(server_id=server, challenger_id=user, is_spar=True))
        sent = update(Defender).where(in_server(Defender, member))
        db.execute(sent.filter_by(user_id=user).values(prize=None))
        for table, name, monster, owner in NAME_COPIES:
            theirs = update(table).where(in_server(table, member), owner == user)
            db.execute(theirs.values({name: ANONYMOUS_MONSTER, monster: None, owner: None}))
        db.execute(update(Battle).filter_by(**member.ids).values(user_id=None))
        started = update(Invasion).filter_by(server_id=server, starter_id=user)
        db.execute(started.values(starter_id=None))
        # Only its members' later fights prune a practice fight, so one with no member would stay.
        practice = delete(Fight).filter_by(server_id=server, is_practice=True)
        db.execute(practice.filter_by(challenger_id=None, opponent_id=None))


def days_in_backups(store: Store, actor: Actor) -> int:
    """Returns how many days what is erased stays in the bot's daily backups."""
    with store.reading(actor, even_if_blocked=True):
        return store.settings.backups_kept


def _json_in_pieces(db: Connection, actor: Actor) -> Generator[str, None, None]:
    """Yields the export a row at a time, since the whole would take many times its size as text."""
    tables = {name: _rows(db, query) for name, query in _queries_by_table(actor).items()}
    yield f'{{\n "server_id": {actor.server_id},\n "user_id": {actor.user_id}'
    for name, rows in {**tables, "battle_files": _uploaded_files(db, actor)}.items():
        yield f',\n "{name}": ['
        for place, row in enumerate(rows):
            yield ",\n  " if place else "\n  "
            yield json.dumps(row, ensure_ascii=False, default=_text)
        yield "]"
    yield "\n}"


def _rows(db: Connection, query: Select[*tuple[Any, ...]]) -> Iterator[dict[str, Any]]:
    with db.execute(query.execution_options(yield_per=1000)) as rows:
        yield from (row._asdict() for row in rows)


def _uploaded_files(db: Connection, actor: Actor) -> Iterator[dict[str, Any]]:
    room = _MAX_ARRIVALS_EXPORTED
    uploads = select(Battle.number).filter_by(**actor.ids, kind=battles.UPLOAD)
    for number in db.scalars(uploads.order_by(Battle.number)).all():
        if room > 0:
            file = select(BattleFile.packed, BattleFile.notes).filter_by(server_id=actor.server_id)
            packed, notes = db.execute(file.filter_by(number=number)).one()
            room -= len(arrivals := unpack(packed))
            yield {"number": number, "arrivals": arrivals, "notes": notes}
        else:
            show = f"/history show {number}"
            note = _("Too much to include. Download it with {command}.", command=show)
            yield {"number": number, "note": note}


def _text(value: datetime | bytes) -> str:
    """Writes a time or a file as text. A file that is not UTF-8 becomes a data URL."""
    if isinstance(value, datetime):
        return value.isoformat()
    with suppress(UnicodeDecodeError):
        return value.decode()
    return f"data:application/octet-stream;base64,{b64encode(value).decode()}"


def _queries_by_table(member: Actor) -> dict[str, Select[*tuple[Any, ...]]]:
    """Builds the query for the member's rows in each table, but for their battles' files."""
    queries = {
        name: select(table).where(_is_theirs(table, member)).order_by(*table.primary_key)
        for name, table in _TABLES.items()
    }
    # The other columns would show an opponent the hidden monster and the coin.
    queries["challenges"] = queries["challenges"].with_only_columns(
        Challenge.challenger_id, Challenge.opponent_id, Challenge.expires_at
    )
    sent = (Invasion.server_id == member.server_id, Defender.user_id == member.user_id)
    queries["attacks"] = select(models.Attack).join(models.Monster).filter_by(**member.ids)
    queries["defenders"] = select(Defender).join(Invasion).where(*sent)
    strikes = select(models.DefenderAttack).join(Defender).join(Invasion).where(*sent)
    return queries | {"defender_attacks": strikes}


def clear_progress(db: Connection, member: Actor, only: Iterable[str] = ()) -> None:
    """Deletes the member's rows from these tables, or by default from all that hold progress."""
    for name in only or [name for name in _TABLES if name not in _NOT_PROGRESS]:
        db.execute(delete(_TABLES[name]).where(_is_theirs(_TABLES[name], member)))


def _is_theirs(table: Table, member: Actor) -> ColumnElement[bool]:
    parties = [column for column in table.columns if column.name in _MEMBERS]
    is_party = or_(*(party == member.user_id for party in parties))
    return (table.columns.server_id == member.server_id) & is_party


def in_server(table: type[Defender | Fight], member: Actor) -> ColumnElement[bool]:
    if issubclass(table, Defender):
        return table.invasion_id.in_(select(Invasion.id).filter_by(server_id=member.server_id))
    return table.server_id == member.server_id
