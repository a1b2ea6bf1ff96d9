"""A server that has a row in every table, made through the services."""

from tests.support.scenes import battles, fights, imports, invasions, managers, monsters


def populate(store):
    for scene in (imports, monsters, battles, fights, invasions, managers):
        scene.populate(store)
