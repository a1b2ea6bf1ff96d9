"""An uploaded Pokédex file, from its preview to its import."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.formats.pokedex.draft import Draft
from kaijudex.formats.pokedex.reader import PokedexReading
from kaijudex.rules.pokedex import Difference
from kaijudex.rules.species import Species
from kaijudex.services.pokedex import replacing
from kaijudex.storage.store import Store
from kaijudex_db.models import ImportPreview

PREVIEW_MINUTES = 15
_PREVIEWS_KEPT = 5
_NO_DRAFT = Draft()


@dataclass(frozen=True)
class Preview:
    """What a file holds, and what importing it would change."""

    reading: PokedexReading
    difference: Difference
    replaces: int
    """The version of the Pokédex that the file was compared with."""


def preview(store: Store, actor: Actor, reading: PokedexReading) -> Preview:
    return Preview(reading, *replacing.difference(store, actor, reading.species))


def hold_file(store: Store, actor: Actor, file: bytes, draft: Draft = _NO_DRAFT) -> int:
    """Keep a previewed file until its uploader decides. Returns the id to decide with."""
    replacing.require_permission(actor)
    with store.writing_once(actor) as db:
        newest = select(ImportPreview.id).filter_by(**actor.ids).order_by(ImportPreview.id.desc())
        older = db.scalars(newest.offset(_PREVIEWS_KEPT - 1)).all()
        db.execute(delete(ImportPreview).where(ImportPreview.id.in_(older)))
        new = insert(ImportPreview).values(**actor.ids, file=file, **_kept(actor, draft))
        return db.execute(new.returning(ImportPreview.id)).scalar_one()


def held_file(store: Store, actor: Actor, file_id: int) -> bytes:
    replacing.require_permission(actor)
    with store.reading(actor) as db:
        if (file := db.scalar(select(ImportPreview.file).where(*_held(actor, file_id)))) is None:
            raise _no_longer_held()
        return file


def held_draft(store: Store, actor: Actor, file_id: int) -> Draft:
    replacing.require_permission(actor)
    with store.reading(actor) as db:
        row = db.execute(select(ImportPreview.draft).where(*_held(actor, file_id))).first()
    if row is None:
        raise _no_longer_held()
    return Draft.from_json(row.draft)


def revise(store: Store, actor: Actor, file_id: int, draft: Draft) -> None:
    """Each change gives the uploader the whole time to decide again."""
    replacing.require_permission(actor)
    change = update(ImportPreview).where(*_held(actor, file_id)).values(_kept(actor, draft))
    with store.writing_once(actor) as db:
        if not db.execute(change).rowcount:
            raise _no_longer_held()


def cancel(store: Store, actor: Actor, file_id: int) -> None:
    with store.writing_once(actor) as db:
        _release(db, actor, file_id)


def apply(
    store: Store,
    actor: Actor,
    species: Sequence[Species],
    replaces: int,
    file_id: int | None = None,
) -> None:
    """Replace the Pokédex, if it is still the one that the preview compared with."""
    release = None if file_id is None else partial(_release, actor=actor, file_id=file_id)
    replacing.replace(store, actor, species, replaces, release)


def _kept(actor: Actor, draft: Draft) -> dict[str, object]:
    return {"draft": draft.to_json(), "expires_at": actor.now + timedelta(minutes=PREVIEW_MINUTES)}


def _held(actor: Actor, file_id: int) -> list[ColumnElement[bool]]:
    return [
        ImportPreview.id == file_id,
        ImportPreview.server_id == actor.server_id,
        ImportPreview.user_id == actor.user_id,
        ImportPreview.expires_at > actor.now,
    ]


def _release(db: Connection, actor: Actor, file_id: int) -> None:
    if not db.execute(delete(ImportPreview).where(*_held(actor, file_id))).rowcount:
        raise _no_longer_held()


def _no_longer_held() -> Refusal:
    return Refusal(
        "That preview has expired or was already answered.",
        NextStep("Start again with", "pokedex import"),
    )
