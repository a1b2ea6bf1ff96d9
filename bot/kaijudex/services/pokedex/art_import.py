"""What an import does to a server's pictures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from kaijudex.actor import Actor
from kaijudex.errors import FileRefused
from kaijudex.formats.picture_names import match_pictures
from kaijudex.formats.pokedex.reader import PokedexReading
from kaijudex.formats.world_zip import Extras
from kaijudex.language import _
from kaijudex.rules.names import identity
from kaijudex.rules.species_names import SpeciesNames
from kaijudex.services.pokedex import replacing
from kaijudex.services.pokedex.art import require_room
from kaijudex.storage.pokedex import art, editing, held_imports, in_use, listing
from kaijudex.storage.store import Store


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
