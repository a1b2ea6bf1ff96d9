"""Putting back the world from before the latest import, reset or removal."""

from dataclasses import replace

from sqlalchemy import Connection

from kaijudex.actor import Actor
from kaijudex.errors import Refusal
from kaijudex.language import _
from kaijudex.rules.renames import Renames, reversed_renames
from kaijudex.rules.world import Change, World
from kaijudex.services import worlds
from kaijudex.storage import art, pokedex
from kaijudex.storage.store import Store


def preview(store: Store, actor: Actor) -> tuple[Change, int]:
    """Works out what an undo would do. Also returns the id of the kept world, to confirm with."""
    worlds.require_permission(actor)
    with store.reading(actor) as db:
        id, world, renames = _kept(db, actor)
        return worlds.weigh(db, actor, pokedex.in_use(db, actor.server_id), world, renames), id


def apply(store: Store, actor: Actor, kept_id: int, replaces: int) -> None:
    """Puts the kept world back, and keeps the present one, unless either has changed since."""
    with worlds.changing(store, actor) as (db, old):
        id, world, renames = _kept(db, actor)
        if (id, old.version) != (kept_id, replaces):
            raise worlds.changed_meanwhile()
        worlds.replace_undoably(store, db, actor, old, world, renames)


def _kept(db: Connection, actor: Actor) -> tuple[int, World, Renames]:
    """Returns the kept world's id, the world, and the renames that lead back to it."""
    if not (kept := worlds.kept_row(db, actor)):
        raise Refusal(
            _(
                "There is nothing to undo. I keep the Pokédex from before the latest import, "
                "reset or removal for 30 days."
            )
        )
    world, stored = worlds.world_in(db, kept), art.file_sizes(db, actor.server_id)
    pictures = {whose: key for whose, key in world.art.items() if key in stored}
    return kept.id, replace(world, art=pictures), reversed_renames(kept.renames)
