"""Short ways to set a scene with a server's managers."""

from kaijudex.services import moderation, settings, welcome
from tests.support.data import MANAGER, NOON, TROLL


def configure(store, manager=MANAGER, **changes):
    settings.change(store, manager, settings.Changes(**changes))


def populate(store):
    configure(store, hour=9, time_zone="Europe/Lisbon", home_channel_id=77, role=78)
    welcome.note_start(store, NOON)
    welcome.claim(store, MANAGER.server_id, NOON)
    moderation.block(store, MANAGER, TROLL.user_id)
