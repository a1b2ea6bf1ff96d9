"""An uploaded Pokédex file, from its preview to its import, and the ways back: reset and undo."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from kaijudex.actor import Actor
from kaijudex.errors import FileRefused, NextStep, Refusal
from kaijudex.formats.picture_names import match_pictures, named
from kaijudex.formats.pokedex.choices import NO_CHOICES, Choices, Draft
from kaijudex.formats.pokedex.fields import export_obstacle
from kaijudex.formats.pokedex.reader import PokedexReading, added_to
from kaijudex.formats.words import type_meant
from kaijudex.formats.world_zip import Extras, WorldZip
from kaijudex.language import _, lazy
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.rules.names import identity
from kaijudex.rules.renames import (
    Renames,
    likely_renames,
    possible_renames,
    renamed,
    reversed_renames,
)
from kaijudex.rules.species import Species
from kaijudex.rules.world import Change, World
from kaijudex.services import worlds
from kaijudex.storage import art, pokedex
from kaijudex.storage.store import Store
from kaijudex_db.models import ArtFile, ImportPreview

PREVIEW_MINUTES = 15
MAX_QUICK_SPECIES = 10_000
MAX_QUICK_HABITATS = 100_000
_TIME_TO_DECIDE = timedelta(minutes=PREVIEW_MINUTES)
_PREVIEWS_KEPT = 5
_NO_DRAFT = Draft()


@dataclass(frozen=True)
class Proposal(Change):
    """What an import would change, and what it asks the manager."""

    notes: Sequence[str]
    pictured: Sequence[str]
    """The names of the species that get a picture."""
    pictures_replaced: int
    pictures_back: Sequence[str]
    """The names of the species whose departed pictures return."""
    likely_renames: Renames
    """Those that the manager has not chosen."""
    arbitrary_types: Sequence[str]
    """The new types for which nothing showed what they should play as."""
    old: World

    @property
    def removes_most(self) -> bool:
        return 2 * (len(self.difference.removed) - len(self.likely_renames)) > len(self.old)


def is_huge(species: Sequence[Species]) -> bool:
    """Says whether storing these takes long enough to hold up other servers' writes."""
    habitats = sum(len(one.continents) for one in species)
    return len(species) > MAX_QUICK_SPECIES or habitats > MAX_QUICK_HABITATS


def preview(
    store: Store,
    actor: Actor,
    reading: PokedexReading | None,
    file_id: int | None = None,
    choices: Choices = NO_CHOICES,
) -> Proposal:
    """Works out what a sheet and a held zip would do. With no sheet, the species stay.

    It leaves out any of the chosen renames that do not fit this world and this sheet.
    """
    with store.reading(actor) as db:
        old, sizes = pokedex.in_use(db, actor.server_id), art.file_sizes(db, actor.server_id)
        archive = db.scalar(select(ImportPreview.archive).where(_held(actor, file_id or 0)))
        files = _held_pictures(db, actor, file_id) if file_id else []
        departed, kept = art.departed(db, actor), worlds.kept_row(db, actor)
    extras, sheet = Extras(**archive or {}), World(reading.species if reading else ())
    renames = possible_renames(old, sheet, choices.renames)
    before = renamed(old, renames)
    species, notes = (reading.species, [*reading.notes]) if reading else (before.all_species, [])
    if reading and choices.adds:
        species, notes = added_to(before, reading)

    cells, numbers = (reading.picture_files, reading.numbers) if reading else ({}, {})
    indexes, on_pictures = match_pictures([file.name for file in files], species, cells, numbers)
    notes += [*extras.notes, *on_pictures]
    if not (reading or indexes):
        raise FileRefused(" ".join([_("That zip has no picture for this Pokédex."), *notes]))
    chosen = {identity(name): files[index] for name, (index, _fit) in indexes.items()}
    pictures = {whose: departed[whose] for whose in departed.keys() & sheet.by_identity.keys()}
    pictures |= before.art
    pictures |= {whose: file.key for whose, file in chosen.items()}

    # A type that a wrong import took away comes back as it was.
    settled = {**(kept.plays_as if kept else {}), **old.plays_as}
    given = {**(extras.types if reading else {}), **choices.plays_as}.items()
    settled |= {identity(own): identity(to) for own, to in given if identity(to) in STANDARD_TYPES}
    new = worlds.revised(before, species, settled, pictures)
    staying = [sizes[key] for whose, key in new.art.items() if before.art.get(whose) == key]
    names = {whose: one.name for whose, one in new.by_identity.items() if whose in new.art}
    names |= {whose: file.name for whose, file in chosen.items()}
    arriving = [(names[w], sizes[key]) for w, key in new.art.items() if before.art.get(w) != key]
    worlds.require_quota(store, actor, staying, arriving)
    if choices.adds:
        worlds.require_limits(new)
        if obstacle := export_obstacle(species):
            raise FileRefused(obstacle)
    known = {*STANDARD_TYPES, *settled, *worlds.inherited_types(before, species)}
    with store.reading(actor) as db:
        change = worlds.weigh(db, actor, old, new, renames)
    return Proposal(
        **vars(change),
        notes=notes + _hidden_addresses(before, new, chosen),
        pictured=list(indexes),
        pictures_replaced=len(before.art.keys() & chosen),
        pictures_back=[names[w] for w in new.art if w not in before.art and w not in chosen],
        likely_renames=likely_renames(before, new),
        arbitrary_types=[t for t in new.types if identity(t) not in known and not type_meant(t)],
        old=old,
    )


def _hidden_addresses(old: World, new: World, pictured: Container[str]) -> list[str]:
    """Notes the species whose new address will not show, because they have stored art."""
    before = {identity(one.name): one.picture for one in old.all_species if one.picture}
    names = [
        one.name
        for one in new.all_species
        if one.picture and (key := identity(one.name)) in new.art and key not in pictured
        if one.picture != before.get(key)
    ]
    note = lazy("A stored picture hides the new address of {names}, until you remove it.")
    return [note(names=named(names))] if names else []


def apply(
    store: Store,
    actor: Actor,
    world: World,
    replaces: int,
    file_id: int | None,
    renames: Renames | None = None,
) -> None:
    """Stores a proposed world and releases its held file, unless the Pokédex has changed since."""
    with worlds.changing(store, actor) as (db, old):
        if file_id is not None:
            _release(db, actor, file_id)
        worlds.require_version(old, replaces)
        if set(world.art.values()) - art.file_sizes(db, actor.server_id).keys():
            raise worlds.changed_meanwhile()  # A departed picture has expired.
        worlds.replace_undoably(store, db, actor, old, world, renames or {})


def own_world(store: Store, actor: Actor) -> World:
    """Returns the world that a reset would remove."""
    worlds.require_permission(actor)
    if (world := worlds.current(store, actor)).is_bundled:
        raise Refusal(
            _("This server already uses the bundled Pokédex."),
            NextStep(lazy("To change it, use {command}."), "pokedex import"),
        )
    return world


def reset(store: Store, actor: Actor, replaces: int) -> None:
    """Goes back to the bundled Pokédex, whose renamed species get their names back."""
    with worlds.changing(store, actor) as (db, old):
        worlds.require_version(old, replaces)
        bundled, back = pokedex.in_use(db, None), worlds.back_to_bundled(db, actor.server_id)
        worlds.replace_undoably(store, db, actor, old, bundled, back)


def hold_file(store: Store, actor: Actor, file: bytes, draft: Draft = _NO_DRAFT) -> int:
    """Keeps a previewed file until its uploader decides. Returns the id to decide with."""
    worlds.require_permission(actor)
    newest = select(ImportPreview.id).filter_by(**actor.ids).order_by(ImportPreview.id.desc())
    oldest = newest.offset(actor.share_of(_PREVIEWS_KEPT) - 1)
    with store.writing_once(actor) as db:
        db.execute(delete(ImportPreview).where(ImportPreview.id.in_(oldest)))
        return _hold(db, actor, draft, file=file)


def hold_zip(store: Store, actor: Actor, archive: WorldZip, draft: Draft) -> int:
    """Keeps a zip's sheet in place of any other zip of the server's. `hold_more` adds pictures."""
    zips = delete(ImportPreview).where(ImportPreview.archive.is_not(None))
    sheets = b"".join(archive.sheets.values())
    with worlds.changing(store, actor) as (db, _world):
        db.execute(zips.filter_by(server_id=actor.server_id))
        return _hold(db, actor, draft, file=sheets, archive=archive.extras._asdict())


def choose_file(store: Store, actor: Actor, file_id: int, number: int) -> None:
    """Keeps one of the files that could be a held zip's sheet. They are held end to end."""
    worlds.require_permission(actor)
    both = select(ImportPreview.file, ImportPreview.archive).where(_held(actor, file_id))
    with store.writing_locked(actor.server_id) as db:
        file, archive = db.execute(both).first() or (b"", None)
        sizes = [size for _name, size in Extras(**archive or {}).rivals]
        if not archive or number not in range(len(sizes)):
            raise _no_longer_held()
        sheet = file[sum(sizes[:number]) :][: sizes[number]]
        _change(db, actor, file_id, file=sheet, archive=archive | {"rivals": []})


def hold_more(store: Store, actor: Actor, archive: WorldZip, file_id: int) -> None:
    """Scales the zip's next few pictures, and keeps them with its preview."""
    try:
        files = archive.scale_next()
        with store.writing_locked(actor.server_id) as db:
            _change(db, actor, file_id, archive=archive.extras._asdict())
            held = [file.size for file in _held_pictures(db, actor, file_id)]
            worlds.require_quota(store, actor, held, [(file.name, file.size) for file in files])
            art.add(db, actor.server_id, files, file_id)
    except FileRefused:
        drop(store, actor, file_id)
        raise


def drop(store: Store, actor: Actor, file_id: int) -> None:
    """Deletes a held zip and its pictures, if they are still held."""
    with store.writing_locked(actor.server_id) as db:
        db.execute(delete(ImportPreview).where(_held(actor, file_id)))
    art.sweep(store)


def held_file(store: Store, actor: Actor, file_id: int) -> bytes:
    return bytes(_read(store, actor, file_id, ImportPreview.file))


def held_draft(store: Store, actor: Actor, file_id: int) -> Draft:
    return Draft.from_json(_read(store, actor, file_id, ImportPreview.draft))


def revise(store: Store, actor: Actor, file_id: int, draft: Draft) -> None:
    """Stores the uploader's choices, and gives them the whole time to decide again."""
    worlds.require_permission(actor)
    with store.writing_once(actor) as db:
        _change(db, actor, file_id, draft=draft.to_json(), expires_at=actor.now + _TIME_TO_DECIDE)


def cancel(store: Store, actor: Actor, file_id: int) -> None:
    with store.writing_once(actor) as db:
        _release(db, actor, file_id)


def _hold(db: Connection, actor: Actor, draft: Draft, **columns: object) -> int:
    row = {**actor.ids, "draft": draft.to_json(), "expires_at": actor.now + _TIME_TO_DECIDE}
    return db.execute(insert(ImportPreview).returning(ImportPreview.id), row | columns).scalar_one()


def _read(store: Store, actor: Actor, file_id: int, column: Any) -> Any:
    worlds.require_permission(actor)
    with store.reading(actor) as db:
        if (value := db.scalar(select(column).where(_held(actor, file_id)))) is None:
            raise _no_longer_held()
        return value


def _change(db: Connection, actor: Actor, file_id: int, **columns: object) -> None:
    if not db.execute(update(ImportPreview).where(_held(actor, file_id)).values(columns)).rowcount:
        raise _no_longer_held()


def _release(db: Connection, actor: Actor, file_id: int) -> None:
    if not db.execute(delete(ImportPreview).where(_held(actor, file_id))).rowcount:
        raise _no_longer_held()


def _held_pictures(db: Connection, actor: Actor, file_id: int) -> list[Any]:
    """Returns the `name`, `key` and `size` of each picture that came with a preview."""
    files = select(ArtFile.name, ArtFile.key, ArtFile.size)
    return sorted(db.execute(files.filter_by(server_id=actor.server_id, preview_id=file_id)))


def _held(actor: Actor, file_id: int) -> ColumnElement[bool]:
    return (
        (ImportPreview.id == file_id)
        & (ImportPreview.server_id == actor.server_id)
        & (ImportPreview.user_id == actor.user_id)
        & (ImportPreview.expires_at > actor.now)
    )


def _no_longer_held() -> Refusal:
    return Refusal(
        _("That preview has expired or was already answered."),
        NextStep(lazy("Start again with {command}."), "pokedex import"),
    )


def preview_undo(store: Store, actor: Actor) -> tuple[Change, int]:
    """Works out what an undo would do. Also returns the id of the kept world, to confirm with."""
    worlds.require_permission(actor)
    with store.reading(actor) as db:
        id, world, renames = _kept(db, actor)
        return worlds.weigh(db, actor, pokedex.in_use(db, actor.server_id), world, renames), id


def undo(store: Store, actor: Actor, kept_id: int, replaces: int) -> None:
    """Puts the kept world back, and keeps the present one, unless either has changed since."""
    with worlds.changing(store, actor) as (db, old):
        id, world, renames = _kept(db, actor)
        if (id, old.version) != (kept_id, replaces):
            raise worlds.changed_meanwhile()
        worlds.replace_undoably(store, db, actor, old, world, renames)


def _kept(db: Connection, actor: Actor) -> tuple[int, World, Renames]:
    """Returns the kept world's id, the world, and the renames that lead back to it."""
    if not (kept := worlds.kept_row(db, actor)):
        raise Refusal(
            _(
                "There is nothing to undo. I keep the Pokédex from before the latest import, "
                "reset or removal for 30 days."
            )
        )
    world, stored = worlds.world_in(db, kept), art.file_sizes(db, actor.server_id)
    pictures = {whose: key for whose, key in world.art.items() if key in stored}
    return kept.id, replace(world, art=pictures), reversed_renames(kept.renames)
