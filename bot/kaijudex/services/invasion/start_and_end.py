"""Starting, showing and giving up an invasion."""

from sqlalchemy import insert, select, update

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.rules.invasion import DURATION, MAX_SIZE, line_up
from kaijudex.storage.invasion import loading
from kaijudex.storage.invasion.ending import finish
from kaijudex.storage.invasion.loading import Invasion
from kaijudex.storage.store import Store
from kaijudex_db import models


def start(store: Store, actor: Actor, size: int = 1) -> Invasion:
    if not 1 <= size <= MAX_SIZE:
        raise Refusal(f"An invasion is for 1 to {MAX_SIZE} members. Choose a size in that range.")
    rng = actor.rng()
    with store.writing_once(actor) as db:
        is_open = select(models.Invasion.id).filter_by(
            server_id=actor.server_id, battle_number=None
        )
        if db.scalar(is_open):
            raise Refusal(
                "An invasion is already under way.", NextStep("Join it with", "invasion show")
            )
        new = insert(models.Invasion).values(
            server_id=actor.server_id,
            starter_id=actor.user_id,
            continent=rng.choice(list(store.pokedexes.of(db, actor.server_id).continents)),
            seed=actor.seed,
            deadline=actor.now + DURATION,
        )
        id = db.execute(new.returning(models.Invasion.id)).scalar_one()
        line = [{"invasion_id": id, **vars(invader)} for invader in line_up(size, rng)]
        db.execute(insert(models.Invader), line)
        return loading.load(db, actor.server_id, id)


def show(store: Store, actor: Actor, id: int | None = None) -> Invasion:
    """Without an id, the open invasion, or else the last one."""
    with store.reading(actor) as db:
        return loading.load(db, actor.server_id, id)


def retreat(store: Store, actor: Actor) -> Invasion:
    with store.writing_once(actor) as db:
        invasion = loading.load(db, actor.server_id)
        if not invasion.is_open:
            raise Refusal("No invasion is under way.", NextStep("Begin one with", "invasion start"))
        if invasion.starter_id != actor.user_id:
            actor.require_manager("call off an invasion that someone else started")
        finish(db, actor.server_id, invasion, actor.now)
        return loading.load(db, actor.server_id, invasion.id)


def move_board(store: Store, actor: Actor, id: int, channel_id: int, message_id: int) -> None:
    """Remember which message to keep up to date."""
    moved = update(models.Invasion).values(board_channel_id=channel_id, board_message_id=message_id)
    with store.writing_locked(actor.server_id) as db:
        db.execute(moved.filter_by(id=id, server_id=actor.server_id))
