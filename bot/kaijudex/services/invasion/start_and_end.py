"""Starting, showing and giving up an invasion."""

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.language import _, lazy
from kaijudex.rules.invasion.line import MAX_SIZE
from kaijudex.rules.invasion.state import DURATION, Invasion
from kaijudex.services.invasion import waves
from kaijudex.storage import Connection, servers
from kaijudex.storage.invasion import loading
from kaijudex.storage.invasion.ending import finish
from kaijudex.storage.store import Store


class RetreatNeedsConfirming(Refusal):
    """A retreat that may cost others is asked about first."""

    def __init__(self, invasion: Invasion) -> None:
        super().__init__(_("This ends the invasion for everyone, so confirm the retreat first."))
        self.invasion = invasion


class AlreadyUnderWay(Refusal):
    """A server has one member's invasion at a time. The way on depends on the member's part."""

    def __init__(self, invasion: Invasion) -> None:
        cause = lazy("A member's invasion of {continent} is already under way.")
        super().__init__(cause(continent=invasion.continent))
        self.invasion = invasion


def start(store: Store, actor: Actor, size: int = 1) -> Invasion:
    """A member's invasion of so many waves. It runs beside the daily one."""
    if not 1 <= size <= MAX_SIZE:
        raise Refusal(
            _("An invasion has 1 to {most} waves. Choose a size in that range.", most=MAX_SIZE)
        )
    with store.writing_once(actor) as db:
        if under_way := loading.open_one(db, actor.server_id, is_daily=False):
            raise AlreadyUnderWay(under_way)
        if not may_start(db, actor):
            actor.require_manager(
                lazy("You need the Manage Server permission to start an invasion in this server.")
            )
        deadline = actor.now + DURATION
        return waves.launch(db, actor.server_id, size, actor.seed, deadline, actor.user_id)


def show(store: Store, actor: Actor) -> Invasion:
    """A member's invasion that the actor is part of, or else the daily one, or any, or the last."""
    with store.reading(actor) as db:
        members = loading.open_one(db, actor.server_id, is_daily=False)
        if members and actor.user_id in {members.starter_id, *members.strikers}:
            return members
        daily = loading.open_one(db, actor.server_id, is_daily=True)
        if (invasion := daily or members or loading.latest(db, actor.server_id)) is None:
            raise _none_under_way(db, actor)
        return invasion


def find(store: Store, actor: Actor, id: int) -> Invasion | None:
    """None if it was deleted from history."""
    with store.reading(actor) as db:
        return loading.by_id(db, actor.server_id, id)


def retreat(
    store: Store, actor: Actor, id: int | None = None, *, is_confirmed: bool = False
) -> Invasion:
    """End the invasion that a button names, or else the member's one, or else the daily one."""
    with store.writing_once(actor) as db:
        if not (open_ids := loading.open_ids(db, actor.server_id)):
            raise _none_under_way(db, actor)
        if id not in (None, *open_ids):
            raise Refusal(
                _("That invasion is over."),
                NextStep(lazy("See the new one with {command}."), "invasion show"),
            )
        invasion = loading.require(db, actor.server_id, id or open_ids[-1])
        if not invasion.retreat_for(actor).is_allowed:
            raise _may_not_end(invasion, actor)
        if not is_confirmed and _needs_confirming(invasion, actor):
            raise RetreatNeedsConfirming(invasion)
        finish(db, actor.server_id, invasion, actor.now, is_retreat=not invasion.is_won)
        return loading.require(db, actor.server_id, invasion.id)


def _needs_confirming(invasion: Invasion, actor: Actor) -> bool:
    """While the daily invasion is open, a manager is asked too, in case they meant that one."""
    if actor.is_manager and not invasion.open_daily_id:
        return invasion.others_have_struck(actor.user_id)
    return not invasion.is_only_for(actor)


def may_start(db: Connection, actor: Actor) -> bool:
    return servers.settings_of(db, actor.server_id).starters.include(is_manager=actor.is_manager)


def _none_under_way(db: Connection, actor: Actor) -> Refusal:
    if may_start(db, actor):
        return Refusal(
            _("No invasion is under way."),
            NextStep(lazy("Begin one with {command}."), "invasion start"),
        )
    return Refusal(_("No invasion is under way. In this server, a manager starts them."))


def _may_not_end(invasion: Invasion, actor: Actor) -> Refusal:
    if invasion.is_daily:
        return Refusal(_("You need the Manage Server permission to end the daily invasion."))
    cause = _(
        "You need the Manage Server permission to end the invasion of {continent} now, "
        "since others have a part in it.",
        continent=invasion.continent,
    )
    step = NextStep(lazy("See what is under way with {command}."), "invasion show")
    return Refusal(cause, step, invasion.retreat_for(actor).allowed_at)
