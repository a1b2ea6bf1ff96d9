"""Posting the daily invasion, and keeping track of boards. No member asks for these.

A post takes three steps, each under the server's lock: `look`, `begin`, then `posted` or
`turn_off`. `begin` claims it for a while, so other processes leave it alone, and any of them
takes it up again if the one that claimed it never reports back.

An open invasion has one live board. A message that stops being that is stale until it is edited.
"""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, union, update

from kaijudex.language import speaking
from kaijudex.rules.invasion.state import RECENT_DAYS, Board, Invasion, daily_goal, next_due
from kaijudex.rules.settings import ChannelProblem, ServerSettings
from kaijudex.services.invasion import start_and_end
from kaijudex.storage import invasion as invasions
from kaijudex.storage import servers
from kaijudex.storage.store import Store
from kaijudex_db import models
from kaijudex_db.models import Server, StaleBoard

# Discord remembers a nonce for a few minutes, so a retry this soon rarely posts a second message.
CLAIM_LASTS = timedelta(seconds=30)


class Edit(NamedTuple):
    """A message to bring up to date. Its invasion is None if that was deleted."""

    board: Board
    invasion: Invasion | None

    @property
    def is_live(self) -> bool:
        invasion = self.invasion
        return invasion is not None and invasion.is_open and invasion.board == self.board


def servers_due(store: Store, now: datetime) -> list[int]:
    """Lists those with a daily invasion to consider, an overdue invasion, or a stale board."""
    is_open = select(models.Invasion.server_id).filter_by(battle_number=None)
    due = union(
        select(Server.id).where(Server.daily_check_at <= now),
        is_open.where(models.Invasion.deadline <= now),
        select(StaleBoard.server_id),
    )
    with store.reading_ungated() as db:
        return list(db.scalars(due))


def look(store: Store, server_id: int, now: datetime) -> ServerSettings | None:
    """Settles what is overdue. If a daily invasion is to be posted now, returns the settings."""
    with store.writing_locked(server_id) as db:
        start_and_end.settle_overdue(db, server_id, now)
        return servers.settings_of(db, server_id) if _is_due(db, server_id, now) else None


def begin(store: Store, server_id: int, now: datetime, seed: int) -> Invasion | None:
    """Claims the post. Returns today's invasion, which is new unless an earlier claim lapsed."""
    with store.writing_locked(server_id) as db:
        start_and_end.settle_overdue(db, server_id, now)
        if not _is_due(db, server_id, now):
            return None
        _check_again_at(db, server_id, now + CLAIM_LASTS)
        return _unposted(db, server_id) or _start(db, server_id, now, seed)


def start_early(db: Connection, server_id: int, now: datetime, seed: int) -> tuple[bool, datetime]:
    """Starts today's invasion whatever the hour, unless the day has had one, for `begin` to post.

    Returns whether it did, and when the next is due.
    """
    settings = servers.settings_of(db, server_id)
    with start_and_end.daily_state(db, server_id) as state:
        last = (state.began_at, state.day_ended_at)
    if next_due(replace(settings, hour=0), now, *last) > now:
        return False, next_due(settings, now, *last)
    return True, _start(db, server_id, now, seed).deadline


def posted(store: Store, server_id: int, invasion_id: int, board: Board, now: datetime) -> None:
    """Notes the post, and plans the next, or pauses if the last few went unplayed."""
    with store.writing_locked(server_id) as db, start_and_end.daily_state(db, server_id) as state:
        _adopt(db, server_id, invasion_id, board)
        state.is_posted, due_at = True, None
        if state.unplayed >= RECENT_DAYS:
            state.unplayed = 0
        else:
            settings = servers.settings_of(db, server_id)
            due_at = next_due(settings, now, state.began_at, state.day_ended_at)
        _check_again_at(db, server_id, due_at)


def turn_off(
    store: Store, server_id: int, channel_id: int, problem: ChannelProblem, now: datetime
) -> None:
    """Stops posting in a channel that is lost. An invasion that nobody saw does not use the day."""
    with store.writing_locked(server_id) as db:
        settings = servers.settings_of(db, server_id)
        if not settings.daily or settings.home_channel_id != channel_id:
            return  # A manager has changed it meanwhile.
        off = replace(settings, daily=False, daily_problem=problem)
        servers.save_settings(db, server_id, off, now)
        if (unseen := _unposted(db, server_id)) and not (unseen.defenders or unseen.board):
            db.execute(delete(models.Invasion).filter_by(id=unseen.id))
            with start_and_end.daily_state(db, server_id) as state:
                state.began_at, state.unplayed = None, 0


def adopt(store: Store, server_id: int, invasion_id: int, board: Board) -> bool:
    """Makes a message the invasion's live board. Returns whether any board is now stale."""
    with store.writing_locked(server_id) as db:
        _adopt(db, server_id, invasion_id, board)
        return db.scalar(select(StaleBoard.message_id).filter_by(server_id=server_id)) is not None


def edits(store: Store, server_id: int, *, with_live: bool) -> list[Edit]:
    """Lists the stale boards and, if asked for, the live ones."""
    with store.reading_ungated() as db:
        due = []
        for row in db.execute(select(StaleBoard).filter_by(server_id=server_id)).all():
            invasion = invasions.find(db, server_id, id=row.invasion_id)
            due.append(Edit(Board(row.channel_id, row.message_id), invasion))
        for id in invasions.open_ids(db, server_id) if with_live else ():
            if (invasion := invasions.require(db, server_id, id)).board:
                due.append(Edit(invasion.board, invasion))
        return due


def closed(store: Store, server_id: int, board: Board) -> None:
    """Notes that a stale board has been edited."""
    with store.writing_locked(server_id) as db:
        _unmark(db, server_id, board)


def forget(store: Store, server_id: int, board: Board) -> bool:
    """Gives up on a message that cannot be edited. Returns whether it was the live board."""
    live = update(models.Invasion).filter_by(
        server_id=server_id, battle_number=None, board_message_id=board.message_id
    )
    with store.writing_locked(server_id) as db:
        _unmark(db, server_id, board)
        return bool(db.execute(live.values(board_channel_id=None, board_message_id=None)).rowcount)


def _is_due(db: Connection, server_id: int, now: datetime) -> bool:
    """Says whether to post now. If not, puts off the schedule's next look until it is time."""
    check_at = db.scalar(select(Server.daily_check_at).filter_by(id=server_id))
    if check_at is None or now < check_at:
        return False
    settings = servers.settings_of(db, server_id)
    with start_and_end.daily_state(db, server_id) as state:
        # Counting from the look that was planned, and not from now, makes up a missed hour.
        due_at = next_due(settings, check_at, state.began_at, state.day_ended_at)
    if due_at <= now or _unposted(db, server_id):
        return True
    _check_again_at(db, server_id, due_at)
    return False


def _check_again_at(db: Connection, server_id: int, moment: datetime | None) -> None:
    """Plans the schedule's next look, while the daily invasion is on. None pauses it."""
    db.execute(update(Server).filter_by(id=server_id, daily=True).values(daily_check_at=moment))


def _unposted(db: Connection, server_id: int) -> Invasion | None:
    with start_and_end.daily_state(db, server_id) as state:
        return None if state.is_posted else invasions.open_one(db, server_id, is_daily=True)


def _start(db: Connection, server_id: int, now: datetime, seed: int) -> Invasion:
    """Ends the last daily invasion and starts today's, which lasts until the next is due."""
    if last := invasions.open_one(db, server_id, is_daily=True):
        start_and_end.finish(db, server_id, last, now)
    settings = servers.settings_of(db, server_id)
    with start_and_end.daily_state(db, server_id) as state:
        state.began_at, state.day_ended_at = now, settings.renewal(now, state.latest_day_end)
        state.is_posted = False
        state.unplayed += 1
        deadline = next_due(settings, now, now, state.day_ended_at)
    goal = daily_goal(invasions.recent_strikers(db, server_id, now))
    with speaking(settings.home_language):
        return start_and_end.launch(db, server_id, goal, seed, now, deadline)


def _adopt(db: Connection, server_id: int, invasion_id: int, board: Board) -> None:
    """Makes it the live board, or a stale one if the invasion has ended since it was drawn."""
    is_open = {"server_id": server_id, "id": invasion_id, "battle_number": None}
    live = select(models.Invasion.board_channel_id, models.Invasion.board_message_id)
    if (old := db.execute(live.filter_by(**is_open)).first()) is None:
        start_and_end.mark_stale(db, server_id, invasion_id, board)
    elif old.board_message_id != board.message_id:
        if old.board_message_id:
            start_and_end.mark_stale(db, server_id, invasion_id, Board._make(old))
        _unmark(db, server_id, board)
        new = {"board_channel_id": board.channel_id, "board_message_id": board.message_id}
        db.execute(update(models.Invasion).filter_by(id=invasion_id).values(new))


def _unmark(db: Connection, server_id: int, board: Board) -> None:
    db.execute(delete(StaleBoard).filter_by(server_id=server_id, message_id=board.message_id))
