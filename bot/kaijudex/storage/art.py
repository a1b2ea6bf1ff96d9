"""The files of servers' pictures. A `World` says which species has which."""

import time
from collections.abc import Mapping, Sequence
from datetime import datetime
from secrets import token_hex

from sqlalchemy import Connection, bindparam, delete, exists, insert, select, update

from kaijudex.actor import Actor
from kaijudex.formats.limits import MIB
from kaijudex.formats.picture_file import Art
from kaijudex.storage.store import Store
from kaijudex_db.models import ArtFile, DepartedArt, ImportPreview, SpeciesArt

MAX_PICTURES = 10_000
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


def file_sizes(db: Connection, server_id: int) -> dict[str, int]:
    """Returns the bytes of each of the server's files, by its key."""
    return dict(db.execute(select(ArtFile.key, ArtFile.size).filter_by(server_id=server_id)).all())


def quota(store: Store, actor: Actor) -> tuple[int, int]:
    """Returns the most MiB and pictures. Present, departed and previewed art each get as much."""
    return actor.share_of(store.settings.art_quota_mib), actor.share_of(MAX_PICTURES)


def departed(db: Connection, actor: Actor) -> dict[str, str]:
    """Returns the key of the picture that each species would return with, by its identity."""
    rows = select(DepartedArt.identity, DepartedArt.key).filter_by(server_id=actor.server_id)
    rows = rows.where(DepartedArt.expires_at > actor.now).order_by(DepartedArt.id)
    return {whose: key for whose, key in db.execute(rows) if whose}


def keep_departed(
    store: Store,
    db: Connection,
    actor: Actor,
    pictures: Sequence[tuple[str | None, str]],
    until: datetime,
) -> None:
    """Keeps pictures, each a species' identity and a key, and drops the oldest that do not fit.

    One with no species is kept for an undo, so it takes the place of any others like it.
    """
    theirs = DepartedArt.server_id == actor.server_id
    db.execute(delete(DepartedArt).where(theirs).filter_by(identity=None))
    if rows := [{"identity": whose, "key": key} for whose, key in pictures]:
        db.execute(insert(DepartedArt).values(server_id=actor.server_id, expires_at=until), rows)
    (mib, most), total = quota(store, actor), 0
    sizes = select(DepartedArt.id, ArtFile.size).join(ArtFile).where(theirs)
    for number, (id, size) in enumerate(db.execute(sizes.order_by(DepartedArt.id.desc())).all(), 1):
        if (total := total + size) > mib * MIB or number > most:
            db.execute(delete(DepartedArt).where(theirs, DepartedArt.id <= id))
            break


def note_present(db: Connection, server_id: int, pictures: Mapping[str, str]) -> None:
    """Forgets that these pictures had departed, and stops others returning to their species."""
    rows = db.execute(select(DepartedArt).filter_by(server_id=server_id)).all()
    one = DepartedArt.id == bindparam("row")
    keys = set(pictures.values())
    gone = (row for row in rows if row.identity is None or row.identity in pictures)
    if back := [{"row": row.id} for row in gone if row.key in keys]:
        db.execute(delete(DepartedArt).where(one), back)
    if outdone := [{"row": row.id} for row in rows if row.identity in pictures]:
        db.execute(update(DepartedArt).where(one).values(identity=None), outdone)


def sweep(store: Store) -> None:
    """Deletes the files that nothing refers to, a few in each transaction."""
    is_unwanted = (
        ~exists().where(DepartedArt.key == ArtFile.key),
        ~exists().where(SpeciesArt.key == ArtFile.key),
        ~exists().where(ImportPreview.id == ArtFile.preview_id),
    )
    with store.reading_ungated() as db:
        keys = db.scalars(select(ArtFile.key).where(*is_unwanted)).all()
    for start in range(0, len(keys), _DELETED_AT_ONCE):
        time.sleep(_PAUSE_SECONDS if start else 0)
        with store.writing_unlocked() as db:
            some = keys[start : start + _DELETED_AT_ONCE]
            db.execute(delete(ArtFile).where(ArtFile.key.in_(some), *is_unwanted))
