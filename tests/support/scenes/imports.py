"""Short ways to set a scene with imports."""

from dataclasses import replace

from kaijudex.formats.pokedex.reader import read_pokedex
from kaijudex.services.pokedex import imports, replacing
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
    for actor in (MEMBER, FRIEND, ELSEWHERE):
        imports.hold_file(store, replace(actor, is_manager=True), b"pidgey,flying,Asia\n")
