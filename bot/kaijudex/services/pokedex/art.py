"""A server's pictures: setting one, exporting them all, and their quota."""

from collections.abc import Sequence

from kaijudex.actor import Actor
from kaijudex.errors import FileRefused, Refusal
from kaijudex.formats.limits import MIB
from kaijudex.formats.picture_file import Upload, scale_one
from kaijudex.formats.picture_names import named
from kaijudex.formats.world_zip import write_zip
from kaijudex.language import _
from kaijudex.services.pokedex import replacing
from kaijudex.services.pokedex.types import as_json
from kaijudex.storage.pokedex import art, editing, in_use, listing, totals
from kaijudex.storage.store import Store

MAX_PICTURES = 10_000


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
