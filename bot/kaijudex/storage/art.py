"""The files of servers' pictures. A `World` says which species has which."""

import time
from collections.abc import Sequence
from secrets import token_hex

from sqlalchemy import Connection, delete, exists, insert, select

from kaijudex.formats.picture_file import Art
from kaijudex.storage.store import Store
from kaijudex_db.models import ArtFile, ImportPreview, SpeciesArt

_DELETED_AT_ONCE = 100
# A writer that waits for SQLite tries again every 100 ms, so a longer pause lets it in.
_PAUSE_SECONDS = 0.12


def add(db: Connection, server_id: int, files: Sequence[Art], preview_id: int | None) -> list[str]:
    """Stores the files, and returns their keys."""
    owner = {"server_id": server_id, "preview_id": preview_id}
    rows = [
        {**owner, "key": token_hex(12), "size": file.size}
        | {"name": file.name, "picture": file.picture, "sprite": file.sprite}
        for file in files
    ]
    if rows:
        db.execute(insert(ArtFile), rows)
    return [str(row["key"]) for row in rows]


def sizes(db: Connection, server_id: int) -> dict[str, int]:
    """Returns the bytes of each species' picture, by the species' identity."""
    used = select(SpeciesArt.identity, ArtFile.size).join(ArtFile)
    return dict(db.execute(used.where(SpeciesArt.server_id == server_id)).all())


def sweep(store: Store) -> None:
    """Deletes the files that neither a species nor a preview has, a few in each transaction."""
    unwanted = select(ArtFile.key).where(
        ~exists().where(SpeciesArt.key == ArtFile.key),
        ~exists().where(ImportPreview.id == ArtFile.preview_id),
    )
    with store.reading_ungated() as db:
        keys = db.scalars(unwanted).all()
    for start in range(0, len(keys), _DELETED_AT_ONCE):
        time.sleep(_PAUSE_SECONDS if start else 0)
        with store.writing_unlocked() as db:
            some = keys[start : start + _DELETED_AT_ONCE]
            db.execute(delete(ArtFile).where(ArtFile.key.in_(some)))
