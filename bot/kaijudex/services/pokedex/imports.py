"""An uploaded Pokédex file, from its preview to the decision. `replacing` imports it."""

from dataclasses import dataclass, field, replace
from datetime import timedelta

from kaijudex.actor import Actor
from kaijudex.formats.pokedex.choices import Draft
from kaijudex.formats.pokedex.reader import PokedexReading
from kaijudex.rules.own_types import PlaysAs
from kaijudex.rules.pokedex_difference import Difference
from kaijudex.services.pokedex import art_import, replacing
from kaijudex.storage.pokedex import held_imports
from kaijudex.storage.store import Store

PREVIEW_MINUTES = 15
TIME_TO_DECIDE = timedelta(minutes=PREVIEW_MINUTES)
_PREVIEWS_KEPT = 5
_NO_DRAFT = Draft()


@dataclass(frozen=True)
class ProposedImport:
    """What a file holds, and what importing it would change."""

    reading: PokedexReading
    difference: Difference
    replaces: int
    """The version of the Pokédex that the file was compared with."""
    art: art_import.ArtPlan
    plays_as: PlaysAs = field(default_factory=dict)


def preview(
    store: Store, actor: Actor, reading: PokedexReading, file_id: int | None = None
) -> ProposedImport:
    """With the id of a held zip, the preview includes its pictures and types."""
    plan = art_import.plan(store, actor, file_id, reading)
    reading = replace(reading, notes=(*reading.notes, *plan.notes))
    own_types = replacing.own_types_after(store, actor, reading.species, plan.types)
    difference = replacing.difference(store, actor, reading.species)
    return ProposedImport(reading, *difference, plan, own_types)


def apply(
    store: Store, actor: Actor, reading: PokedexReading, replaces: int, file_id: int | None
) -> None:
    plan = art_import.plan(store, actor, file_id, reading)
    replacing.replace(store, actor, reading.species, replaces, file_id, plan.types, plan.keys)


def hold_file(store: Store, actor: Actor, file: bytes, draft: Draft = _NO_DRAFT) -> int:
    """Keep a previewed file until its uploader decides. Returns the id to decide with."""
    replacing.require_permission(actor)
    with store.writing_once(actor) as db:
        held_imports.keep_newest(db, actor, _PREVIEWS_KEPT - 1)
        return held_imports.add(db, actor, file, draft, actor.now + TIME_TO_DECIDE)


def held_file(store: Store, actor: Actor, file_id: int) -> bytes:
    replacing.require_permission(actor)
    with store.reading(actor) as db:
        if (file := held_imports.file_of(db, actor, file_id)) is None:
            raise replacing.no_longer_held()
        return file


def held_draft(store: Store, actor: Actor, file_id: int) -> Draft:
    replacing.require_permission(actor)
    with store.reading(actor) as db:
        if (draft := held_imports.draft_of(db, actor, file_id)) is None:
            raise replacing.no_longer_held()
        return draft


def revise(store: Store, actor: Actor, file_id: int, draft: Draft) -> None:
    """Each change gives the uploader the whole time to decide again."""
    replacing.require_permission(actor)
    with store.writing_once(actor) as db:
        if not held_imports.revise(db, actor, file_id, draft, actor.now + TIME_TO_DECIDE):
            raise replacing.no_longer_held()


def cancel(store: Store, actor: Actor, file_id: int) -> None:
    with store.writing_once(actor) as db:
        if not held_imports.release(db, actor, file_id):
            raise replacing.no_longer_held()
