"""The pictures that a manager gives species."""

from kaijudex.storage.pokedex import art
from kaijudex.storage.store import Store


def sprite(store: Store, key: str) -> bytes | None:
    """For drawing a reply, whose request has already passed the gate."""
    with store.reading_ungated() as db:
        return art.sprite(db, key)
