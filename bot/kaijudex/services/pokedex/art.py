"""The pictures that a manager gives species, one at a time or in a zip."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from kaijudex.actor import Actor
from kaijudex.errors import FileRefused, Refusal
from kaijudex.formats.limits import MIB
from kaijudex.formats.picture_file import Upload, scale_one
from kaijudex.formats.picture_names import match_pictures, named
from kaijudex.formats.pokedex.reader import PokedexReading
from kaijudex.formats.world_zip import Extras, write_zip
from kaijudex.language import _
from kaijudex.rules.names import identity
from kaijudex.rules.species_names import SpeciesNames
from kaijudex.services.pokedex import replacing
from kaijudex.services.pokedex.types import as_json
from kaijudex.storage.pokedex import art, editing, held_imports, in_use, listing, totals
from kaijudex.storage.store import Store

MAX_PICTURES = 10_000


@dataclass(frozen=True)
class ArtPlan:
    """What an import would do to a server's art."""

    keys: Mapping[str, str]
    """The new picture of each species, by its name."""
    replaced: int
    lost: int
    """How many pictures would go with their species."""
    notes: Sequence[str]
    types: Mapping[str, str]
    version: int


def sprite(store: Store, key: str) -> bytes | None:
    """For drawing a reply, whose request has already passed the gate."""
    with store.reading_ungated() as db:
        return art.sprite(db, key)


def set_picture(store: Store, actor: Actor, name: str, upload: Upload | None) -> None:
    """With None, the species goes back to its address or its drawn portrait."""
    replacing.require_permission(actor)
    files = [scale_one(upload)] if upload else []
    with replacing.then_sweeping(store, actor), store.writing_once(actor) as db:
        pokedex = in_use(db, actor.server_id)
        row = pokedex.find_row(name)
        if not (files or row.art):
            raise Refusal(_("That species has no stored picture."))
        others = [
            size for key, size in art.sizes(db, actor.server_id).items() if key != row.identity
        ]
        require_room(store, others, [(file.name, file.size) for file in files])
        key = next(iter(art.add(db, actor.server_id, files, None)), None)
        art.give(db, actor.server_id, {row.name: key})
        editing.mark_changed(pokedex, actor.server_id)


def count(store: Store, actor: Actor) -> int:
    with store.reading(actor) as db:
        return len(art.sizes(db, actor.server_id))


def export_with_art(store: Store, actor: Actor, max_bytes: int | None = None) -> bytes:
    with store.reading(actor) as db:
        if max_bytes and art.exported_bytes(db, actor.server_id) > max_bytes:
            raise Refusal(
                _(
                    "This world is too large to send through Discord. "
                    "The host can export it with the kaijudex command line."
                )
            )
        pokedex = in_use(db, actor.server_id)
        species = list(listing.stream(pokedex))
        types = as_json(totals.types(pokedex).by_name)
        return write_zip(species, art.pictures(db, actor.server_id), types)


def plan(store: Store, actor: Actor, file_id: int | None, new: PokedexReading | None) -> ArtPlan:
    """Without a sheet, the pictures are for the present Pokédex."""
    with store.reading(actor) as db:
        pokedex, old = in_use(db, actor.server_id), art.sizes(db, actor.server_id)
        extras = held_imports.extras_of(db, actor, file_id) if file_id else Extras()
        files = art.held(db, actor.server_id, file_id) if file_id else []
        species = new.species if new else listing.stream(pokedex)
        names = {one.name: one.shown_as for one in species}
    cells = new.picture_files if new else {}
    bearers = SpeciesNames(names.items() if files else ())
    indexes, notes = match_pictures([file.name for file in files], bearers, cells)
    staying = old.keys() & map(identity, names if old else ())
    kept = staying.difference(map(identity, indexes))
    chosen = {name: files[index] for name, index in indexes.items()}
    require_room(store, [old[key] for key in kept], [(f.name, f.size) for f in chosen.values()])
    keys = {name: file.key for name, file in chosen.items()}
    notes = [*extras.notes, *notes]
    if not new and not keys:
        raise FileRefused(" ".join([_("That zip has no picture for this Pokédex."), *notes]))
    replaced, lost = len(staying) - len(kept), len(old) - len(staying)
    return ArtPlan(keys, replaced, lost, notes, extras.types, pokedex.version)


def import_pictures(store: Store, actor: Actor, file_id: int | None, planned: ArtPlan) -> None:
    """Give the present Pokédex a zip's pictures, if it is still the one that was planned for."""
    replacing.require_permission(actor)
    with replacing.then_sweeping(store, actor), store.writing_once(actor) as db:
        if file_id is None or not held_imports.release(db, actor, file_id):
            raise replacing.no_longer_held()
        replacing.require_version(pokedex := in_use(db, actor.server_id), planned.version)
        art.give(db, actor.server_id, planned.keys)
        editing.mark_changed(pokedex, actor.server_id)


def require_room(store: Store, sizes: Sequence[int], new: Sequence[tuple[str, int]]) -> None:
    quota, total = store.settings.art_quota_mib, sum(sizes)
    for number, (name, size) in enumerate(new, len(sizes) + 1):
        if (total := total + size) > quota * MIB or number > MAX_PICTURES:
            raise FileRefused(
                _(
                    "There is no room for {name}: a server may keep {quota} MiB of art, in "
                    "{count} pictures. Remove some, or ask the host for more room.",
                    name=named([name]),
                    quota=quota,
                    count=MAX_PICTURES,
                )
            )
