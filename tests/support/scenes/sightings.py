"""Short ways to set a scene with sightings."""

from dataclasses import replace

from kaijudex.services import sightings
from kaijudex.storage import pokedex
from tests.support.data import MANAGER, NOON, SERVER
from tests.support.scenes.invasions import HOME
from tests.support.scenes.managers import configure


def turn_sightings_on(store, count=2, now=NOON, server=SERVER, home=HOME):
    manager = replace(MANAGER, now=now, server_id=server)
    configure(store, manager, sightings=count, home_channel_id=home)


def tend(store, now, seed=0):
    """What the bot's schedule does, without Discord. Gives the sightings that it posted."""
    claimed = sightings.claim(store, SERVER, now, seed) if sightings.servers_due(store, now) else []
    for sighting in claimed:
        sightings.shown(store, SERVER, replace(sighting, message_id=sighting.id), now)
    return [sighting for sighting in claimed if not sighting.message_id]


def appear(store, name=None, now=NOON, server=SERVER, home=HOME):
    """A sighting of that species, or of the first. It is not posted yet. Gives its id."""
    with store.writing_locked(server) as db:
        in_use = pokedex.in_use(db, server)
        species = in_use.species(name or in_use.all_species[0].name)
        sightings.add(db, server, species, home, now)
        return sightings.find(db, server)[-1].id


def name_it(store, actor, sighting_id, typed):
    left = sightings.chance(store, actor, sighting_id).tries_left
    return sightings.guess(store, actor, sighting_id, left, typed)


def populate(store):
    appear(store)
