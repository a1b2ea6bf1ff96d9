"""Short ways to set a scene with imports."""

from dataclasses import replace

from kaijudex.formats.picture_file import Art
from kaijudex.formats.pokedex.reader import read_pokedex
from kaijudex.services.pokedex import imports, replacing
from kaijudex.storage.pokedex import art
from tests.support.data import (
    ELSEWHERE,
    FRIEND,
    MANAGER,
    MEMBER,
    OWNERS_POKEDEX,
)


def import_pokedex(store, actor, file):
    preview = imports.preview(store, actor, read_pokedex(file))
    replacing.replace(store, actor, preview.reading.species, preview.replaces)


def populate(store):
    import_pokedex(store, MANAGER, OWNERS_POKEDEX)
    with store.writing_locked(MANAGER.server_id) as db:
        [key] = art.add(db, MANAGER.server_id, [Art("Mewtwo.png", b"\0\xff", b"\0", False)], None)
        art.give(db, MANAGER.server_id, {"mewtwo": key})
    for actor in (MEMBER, FRIEND, ELSEWHERE):
        imports.hold_file(store, replace(actor, is_manager=True), b"pidgey,flying,Asia\n")
