"""Uploaded Pokédex files that wait for their uploader's decision."""

from datetime import datetime

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from kaijudex.actor import Actor
from kaijudex.formats.pokedex.choices import Draft
from kaijudex.formats.world_zip import Extras
from kaijudex_db.models import ImportPreview


def keep_newest(db: Connection, actor: Actor, count: int) -> None:
    newest = select(ImportPreview.id).filter_by(**actor.ids).order_by(ImportPreview.id.desc())
    db.execute(delete(ImportPreview).where(ImportPreview.id.in_(newest.offset(count))))


def add(db: Connection, actor: Actor, file: bytes, draft: Draft, until: datetime) -> int:
    row = {**actor.ids, "file": file, "draft": draft.to_json(), "expires_at": until}
    return db.execute(insert(ImportPreview).returning(ImportPreview.id), row).scalar_one()


def keep_extras(db: Connection, actor: Actor, id: int, extras: Extras) -> bool:
    change = update(ImportPreview).values(archive=extras._asdict())
    return bool(db.execute(change.where(_held(actor, id))).rowcount)


def extras_of(db: Connection, actor: Actor, id: int) -> Extras:
    return Extras(**db.scalar(select(ImportPreview.archive).where(_held(actor, id))) or {})


def release_zips(db: Connection, server_id: int) -> None:
    is_zip = ImportPreview.archive.is_not(None)
    db.execute(delete(ImportPreview).filter_by(server_id=server_id).where(is_zip))


def file_of(db: Connection, actor: Actor, id: int) -> bytes | None:
    return db.scalar(select(ImportPreview.file).where(_held(actor, id)))


def draft_of(db: Connection, actor: Actor, id: int) -> Draft | None:
    row = db.execute(select(ImportPreview.draft).where(_held(actor, id))).first()
    return Draft.from_json(row.draft) if row else None


def revise(db: Connection, actor: Actor, id: int, draft: Draft, until: datetime) -> bool:
    change = update(ImportPreview).values(draft=draft.to_json(), expires_at=until)
    return bool(db.execute(change.where(_held(actor, id))).rowcount)


def release(db: Connection, actor: Actor, id: int) -> bool:
    return bool(db.execute(delete(ImportPreview).where(_held(actor, id))).rowcount)


def _held(actor: Actor, id: int) -> ColumnElement[bool]:
    return (
        (ImportPreview.id == id)
        & (ImportPreview.server_id == actor.server_id)
        & (ImportPreview.user_id == actor.user_id)
        & (ImportPreview.expires_at > actor.now)
    )
