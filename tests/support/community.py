"""A server that has a row in every table, made through the services."""

from tests.support.scenes import battles, fights, imports, invasions, managers, monsters, sightings


def populate(store):
    for scene in (imports, monsters, battles, fights, invasions, sightings, managers):
        scene.populate(store)
