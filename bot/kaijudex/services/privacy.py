"""A member's own data in one server: all of it out, or all of it gone."""

import io
import json
from base64 import b64encode
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Select, select

from kaijudex.actor import Actor
from kaijudex.errors import Refusal
from kaijudex.formats.battle_record import unpack
from kaijudex.formats.limits import MIB
from kaijudex.language import _
from kaijudex.rules.monster_names import ANONYMOUS_MONSTER
from kaijudex.storage import battles, privacy
from kaijudex.storage.store import Store
from kaijudex_db.models import Battle, BattleFile

_MAX_ARRIVALS_EXPORTED = 16 * MIB


def export(store: Store, actor: Actor, max_bytes: int | None = None) -> bytes:
    """Write JSON with a list of rows for each table that holds anything of the member's."""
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


def erase(store: Store, actor: Actor) -> None:
    """Delete the member's data. A block and today's limits stay, or this would evade them."""
    with store.writing_once(actor, even_if_blocked=True) as db:
        privacy.erase(db, actor, ANONYMOUS_MONSTER)


def days_in_backups(store: Store, actor: Actor) -> int:
    """Return how many days what is erased stays in the bot's daily backups."""
    with store.reading(actor, even_if_blocked=True):
        settings = store.settings
        return settings.backups_kept if settings.daily_backup_dir(store.database.file) else 0


def _json_in_pieces(db: Connection, actor: Actor) -> Generator[str, None, None]:
    """Yield the export a row at a time, since the whole would take many times its size as text."""
    tables = {name: _rows(db, query) for name, query in privacy.queries_by_table(actor).items()}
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
    """Write a time or a file as text. A file that is not UTF-8 becomes a data URL."""
    if isinstance(value, datetime):
        return value.isoformat()
    with suppress(UnicodeDecodeError):
        return value.decode()
    return f"data:application/octet-stream;base64,{b64encode(value).decode()}"
