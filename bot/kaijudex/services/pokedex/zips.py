"""A zip's pictures are scaled once, and wait in the database with its preview."""

from kaijudex.actor import Actor
from kaijudex.errors import FileRefused
from kaijudex.formats.pokedex.choices import Draft
from kaijudex.formats.world_zip import WorldZip
from kaijudex.services.pokedex import replacing
from kaijudex.services.pokedex.art import require_room
from kaijudex.services.pokedex.imports import TIME_TO_DECIDE
from kaijudex.storage.pokedex import art, held_imports
from kaijudex.storage.store import Store


def hold(store: Store, actor: Actor, archive: WorldZip, draft: Draft) -> int:
    """A server has one zip waiting at most, which bounds the room that they take."""
    replacing.require_permission(actor)
    with replacing.then_sweeping(store, actor), store.writing_once(actor) as db:
        held_imports.release_zips(db, actor.server_id)
        id = held_imports.add(db, actor, archive.sheet or b"", draft, actor.now + TIME_TO_DECIDE)
        held_imports.keep_extras(db, actor, id, archive.extras)
        return id


def hold_more(store: Store, actor: Actor, archive: WorldZip, file_id: int) -> None:
    """Scale the zip's next few pictures, and keep them with its preview."""
    try:
        files = archive.scale_next()
        with store.writing_locked(actor.server_id) as db:
            if not held_imports.keep_extras(db, actor, file_id, archive.extras):
                raise replacing.no_longer_held()
            held = [file.size for file in art.held(db, actor.server_id, file_id)]
            require_room(store, held, [(file.name, file.size) for file in files])
            art.add(db, actor.server_id, files, file_id)
    except FileRefused:
        drop(store, actor, file_id)
        raise


def drop(store: Store, actor: Actor, file_id: int) -> None:
    with replacing.then_sweeping(store, actor), store.writing_locked(actor.server_id) as db:
        held_imports.release(db, actor, file_id)
