"""Replacing a server's Pokédex: preview, import, reset."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from sqlalchemy import ColumnElement, Connection, delete, insert, select

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.formats.pokedex.reader import PokedexReading
from kaijudex.rules.pokedex import Difference, Pokedex
from kaijudex.rules.species import Species
from kaijudex.services.pokedex import replacing
from kaijudex.storage.store import Store
from kaijudex.wording.reports import counted
from kaijudex_db.models import ImportPreview

PREVIEW_MINUTES = 15
_PREVIEWS_KEPT = 5


@dataclass(frozen=True)
class Preview:
    reading: PokedexReading
    continents: int
    types: int
    difference: Difference
    replaces: int
    """The id of the Pokédex that the file was compared with."""

    @property
    def size(self) -> str:
        continents, types = counted(self.continents, "continent"), counted(self.types, "type")
        return f"{len(self.reading.records):,} Pokémon, {continents} and {types}"


def require_permission(actor: Actor) -> None:
    actor.require_manager("change this server's Pokédex")


def preview(store: Store, actor: Actor, reading: PokedexReading) -> Preview:
    difference, version = replacing.difference(store, actor, reading.species)
    new = Pokedex(reading.records)
    return Preview(reading, len(new.continents), len(new.types), difference, version)


def hold_file(store: Store, actor: Actor, file: bytes) -> int:
    """Keep a previewed file until its uploader decides. Returns the id to decide with."""
    require_permission(actor)
    with store.writing_once(actor) as db:
        newest = select(ImportPreview.id).filter_by(**actor.ids).order_by(ImportPreview.id.desc())
        older = db.scalars(newest.offset(_PREVIEWS_KEPT - 1)).all()
        db.execute(delete(ImportPreview).where(ImportPreview.id.in_(older)))
        expires_at = actor.now + timedelta(minutes=PREVIEW_MINUTES)
        new = insert(ImportPreview).values(**actor.ids, file=file, expires_at=expires_at)
        return db.execute(new.returning(ImportPreview.id)).scalar_one()


def held_file(store: Store, actor: Actor, file_id: int) -> bytes:
    require_permission(actor)
    with store.reading(actor) as db:
        if (file := db.scalar(select(ImportPreview.file).where(*_held(actor, file_id)))) is None:
            raise _no_longer_held()
        return file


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
