"""Starting, showing and giving up an invasion."""

from datetime import datetime

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.language import lazy
from kaijudex.rules.invasion.line import MAX_SIZE
from kaijudex.rules.invasion.state import DURATION, IDLE_HOURS, Invasion, others_have_struck
from kaijudex.rules.server_settings import Starters
from kaijudex.storage import Connection, servers
from kaijudex.storage.invasion import loading, saving
from kaijudex.storage.invasion.ending import call_off, finish
from kaijudex.storage.store import Store
from kaijudex.wording.counts import counted


class RetreatNeedsConfirming(Refusal):
    """Others have struck, so a manager is asked before ending it for them."""

    def __init__(self, invasion: Invasion) -> None:
        super().__init__("Others have struck in this invasion, so confirm the retreat first.")
        self.invasion = invasion


def start(store: Store, actor: Actor, size: int = 1) -> Invasion:
    """It takes the place of a member's invasion that has been left idle."""
    if not 1 <= size <= MAX_SIZE:
        raise Refusal(f"An invasion is for 1 to {MAX_SIZE} members. Choose a size in that range.")
    server_id = actor.server_id
    with store.writing_once(actor) as db:
        may_start = _may_start(db, actor)
        if under_way := loading.open_one(db, server_id):
            replaceable_at = under_way.replaceable_at if may_start else None
            if replaceable_at is None or actor.now < replaceable_at:
                raise _already_under_way(replaceable_at)
            call_off(db, server_id, under_way, actor.now)
        elif not may_start:
            actor.require_manager(
                lazy("You need the Manage Server permission to start an invasion in this server.")
            )
        deadline = actor.now + DURATION
        return saving.add_invasion(
            db, server_id, size, actor.seed, deadline, starter_id=actor.user_id
        )


def show(store: Store, actor: Actor) -> Invasion:
    """The open invasion, or else the last one."""
    with store.reading(actor) as db:
        if (invasion := loading.latest(db, actor.server_id)) is None:
            raise _none_under_way(db, actor)
        return invasion


def find(store: Store, actor: Actor, id: int) -> Invasion | None:
    """None if it was called off, or deleted from history."""
    with store.reading(actor) as db:
        return loading.by_id(db, actor.server_id, id)


def retreat(
    store: Store, actor: Actor, id: int | None = None, *, is_confirmed: bool = False
) -> Invasion:
    """Give up the open invasion. A button names the one that it was shown for."""
    with store.writing_once(actor) as db:
        if (invasion := loading.open_one(db, actor.server_id)) is None:
            raise _none_under_way(db, actor)
        if id not in (None, invasion.id):
            raise Refusal(
                "That invasion is over.",
                NextStep(lazy("See the new one with {command}."), "invasion show"),
            )
        if invasion.starter_id != actor.user_id:
            actor.require_manager(
                lazy(
                    "You need the Manage Server permission to end an invasion that you did "
                    "not start."
                )
            )
        if others_have_struck(actor.user_id, invasion.strikers):
            actor.require_manager(
                lazy(
                    "You need the Manage Server permission to end an invasion in which "
                    "others have struck."
                )
            )
            if not is_confirmed:
                raise RetreatNeedsConfirming(invasion)
        finish(db, actor.server_id, invasion, actor.now, is_retreat=True)
        return loading.require(db, actor.server_id, invasion.id)


def _may_start(db: Connection, actor: Actor) -> bool:
    return (
        actor.is_manager or servers.settings_of(db, actor.server_id).starters is Starters.EVERYONE
    )


def _none_under_way(db: Connection, actor: Actor) -> Refusal:
    if _may_start(db, actor):
        return Refusal(
            "No invasion is under way.",
            NextStep(lazy("Begin one with {command}."), "invasion start"),
        )
    return Refusal("No invasion is under way. In this server, a manager starts them.")


def _already_under_way(replaceable_at: datetime | None) -> Refusal:
    cause = "An invasion is already under way."
    if replaceable_at:
        cause += f" You can replace it once it has been idle for {counted(IDLE_HOURS, 'hour')}."
    return Refusal(
        cause, NextStep(lazy("Join it with {command}."), "invasion show"), replaceable_at
    )
