"""Short ways to set a scene with a server's managers."""

from sqlalchemy import insert

from kaijudex_db.models import Block
from tests.support.data import SERVER, TROLL


def populate(store):
    with store.writing_locked(SERVER) as db:
        db.execute(insert(Block), TROLL.ids)
