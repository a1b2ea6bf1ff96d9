"""A server's pictures: setting one, exporting them all, and their quota."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection, bindparam, func, select

from kaijudex.actor import Actor
from kaijudex.errors import FileRefused, Refusal
from kaijudex.formats.limits import MIB
from kaijudex.formats.picture_file import Upload, scale_one
from kaijudex.formats.picture_names import named
from kaijudex.formats.world_zip import write_zip
from kaijudex.language import _
from kaijudex.rules.names import identity
from kaijudex.rules.world import World
from kaijudex.services import types, worlds
from kaijudex.services.pokedex import find_species
from kaijudex.storage import art, pokedex
from kaijudex.storage.store import Store
from kaijudex_db.models import ArtFile, SpeciesArt

_SPRITE = select(ArtFile.sprite).where(ArtFile.key == bindparam("key"))


def sprite(store: Store, key: str) -> bytes | None:
    """Reads a picture's small copy, for a reply whose request has already passed the gate."""
    with store.reading_ungated() as db:
        return db.scalar(_SPRITE, {"key": key})


def set_picture(store: Store, actor: Actor, name: str, upload: Upload | None) -> None:
    """Gives a species a picture. With None, it goes back to its address or its drawn portrait."""
    worlds.require_permission(actor)
    files = [scale_one(upload)] if upload else []
    with worlds.changing(store, actor) as (db, old):
        whose = identity(find_species(old, name).name)
        if not (files or whose in old.art):
            raise Refusal(_("That species has no stored picture."))
        key = next(iter(art.add(db, actor.server_id, files, None)), None)
        new = worlds.revised(old, old.all_species, art={whose: key})
        require_room_for(store, db, actor, new, {whose: upload.name} if upload else {})
        worlds.replace(db, actor, old, new)


def export_with_art(store: Store, actor: Actor, max_bytes: int | None = None) -> bytes:
    """Writes a zip of the sheet, the pictures and types.json."""
    theirs = select(SpeciesArt.identity, ArtFile.picture).join(ArtFile)
    theirs = theirs.where(SpeciesArt.server_id == actor.server_id)
    total = theirs.with_only_columns(func.sum(func.length(ArtFile.picture)))
    with store.reading(actor) as db:
        if max_bytes and (db.scalar(total) or 0) > max_bytes:
            raise Refusal(
                _(
                    "This world is too large to send through Discord. "
                    "The host can export it with the kaijudex command line."
                )
            )
        world = pokedex.in_use(db, actor.server_id)
        pictures = db.execute(theirs.order_by(SpeciesArt.identity).execution_options(yield_per=20))
        return write_zip(world.all_species, pictures, types.as_json(world))


def require_room_for(
    store: Store, db: Connection, actor: Actor, world: World, new: Mapping[str, str]
) -> None:
    """Refuses a world whose art does not fit. `new` names its new pictures, by species."""
    sizes = art.file_sizes(db, actor.server_id)
    others = [sizes[key] for whose, key in world.art.items() if whose not in new]
    added = [(name, sizes[world.art[whose]]) for whose, name in new.items()]
    require_quota(store, actor, others, added)


def require_quota(
    store: Store, actor: Actor, sizes: Sequence[int], new: Sequence[tuple[str, int]]
) -> None:
    """Refuses the first new picture, a name and a size, that does not fit beside `sizes`."""
    quota, most = art.quota(store, actor)
    total = sum(sizes)
    for number, (name, size) in enumerate(new, len(sizes) + 1):
        if (total := total + size) > quota * MIB or number > most:
            raise FileRefused(
                _(
                    "There is no room for {name}: a server may keep {quota} MiB of art, in "
                    "{count} pictures. Remove some, or ask the host for more room.",
                    name=named([name]),
                    quota=quota,
                    count=most,
                )
            )
