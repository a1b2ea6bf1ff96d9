"""A member's own data in one server: all of it out, or all of it gone."""

import json
from base64 import b64encode
from contextlib import suppress
from datetime import datetime
from typing import Any

from kaijudex.actor import Actor
from kaijudex.formats.battle_record import unpack
from kaijudex.formats.limits import MIB
from kaijudex.rules.monster_names import ANONYMOUS_MONSTER
from kaijudex.storage import Connection, battles, member_data
from kaijudex.storage.store import Store

_MAX_ARRIVALS_EXPORTED = 16 * MIB


def export(store: Store, actor: Actor) -> bytes:
    """JSON with a list of rows for each table that holds anything of the member's."""
    with store.reading(actor, even_if_blocked=True) as db:
        tables = member_data.rows(db, actor)
        uploads = [row["number"] for row in tables["battles"] if row["kind"] == battles.UPLOAD]
        tables["battle_files"] = _uploaded_files(db, actor, uploads)
    return json.dumps({**actor.ids, **tables}, indent=1, ensure_ascii=False, default=_text).encode()


def erase(store: Store, actor: Actor) -> None:
    """A block stays, as do allowance uses until they expire, or this would be a way round them."""
    with store.writing_once(actor, even_if_blocked=True) as db:
        member_data.erase(db, actor, ANONYMOUS_MONSTER)


def days_in_backups(store: Store, actor: Actor) -> int:
    """How long what is erased stays in the bot's daily backups."""
    with store.reading(actor, even_if_blocked=True):
        settings = store.settings
        return settings.backups_kept if settings.daily_backup_dir(store.database.file) else 0


def _uploaded_files(db: Connection, actor: Actor, numbers: list[int]) -> list[dict[str, Any]]:
    files: list[dict[str, Any]] = []
    room = _MAX_ARRIVALS_EXPORTED
    for number in numbers:
        if room > 0:
            packed, notes = battles.file_of(db, actor.server_id, number)
            files.append({"number": number, "arrivals": unpack(packed), "notes": notes})
            room -= len(files[-1]["arrivals"])
        else:
            note = f"Too much to include. Download it with /history show {number}."
            files.append({"number": number, "note": note})
    return files


def _text(value: datetime | bytes) -> str:
    """A file that is not UTF-8, such as a workbook, becomes a data URL."""
    if isinstance(value, datetime):
        return value.isoformat()
    with suppress(UnicodeDecodeError):
        return value.decode()
    return f"data:application/octet-stream;base64,{b64encode(value).decode()}"
