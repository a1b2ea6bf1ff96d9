"""The schedule's use cases: closing what is overdue, and the daily invasion.

A post takes three steps, each under the server's lock: `look`, `begin`, then `posted` or
`turn_off`. `begin` claims it for a while, so other processes leave it alone, and any of them
takes it up again if the one that claimed it never reports back.
"""

from dataclasses import replace
from datetime import datetime, timedelta

from kaijudex.language import speaking
from kaijudex.rules.invasion.daily import RECENT_DAYS, daily_goal
from kaijudex.rules.invasion.state import Board, Invasion
from kaijudex.rules.server_settings import DailyProblem
from kaijudex.services.invasion import waves
from kaijudex.storage import Connection, servers
from kaijudex.storage.invasion import boards, daily, loading
from kaijudex.storage.invasion.ending import discard, finish, settle_overdue
from kaijudex.storage.store import Store

# Discord remembers a nonce for a few minutes, so a retry this soon rarely posts a second message.
CLAIM_LASTS = timedelta(seconds=30)


def servers_due(store: Store, now: datetime) -> list[int]:
    with store.reading_ungated() as db:
        return daily.servers_due(db, now)


def look(store: Store, server_id: int, now: datetime) -> int | None:
    """Settle what is overdue. If a daily invasion is to be posted now, this gives its channel."""
    with store.writing_locked(server_id) as db:
        settle_overdue(db, server_id, now)
        is_due = _is_due(db, server_id, now)
        return servers.settings_of(db, server_id).home_channel_id if is_due else None


def begin(store: Store, server_id: int, now: datetime, seed: int) -> Invasion | None:
    """Claim the post. Gives today's invasion, which is new unless an earlier claim lapsed."""
    with store.writing_locked(server_id) as db:
        settle_overdue(db, server_id, now)
        if not _is_due(db, server_id, now):
            return None
        daily.check_again_at(db, server_id, now + CLAIM_LASTS)
        return _unposted(db, server_id) or _start(db, server_id, now, seed)


def posted(store: Store, server_id: int, invasion_id: int, board: Board, now: datetime) -> None:
    with store.writing_locked(server_id) as db:
        boards.adopt(db, server_id, invasion_id, board)
        state = replace(daily.state_of(db, server_id), is_posted=True)
        if state.unplayed >= RECENT_DAYS:
            daily.check_again_at(db, server_id, None)
            state = replace(state, unplayed=0)
        else:
            daily.check_again_at(
                db, server_id, state.next_at(servers.settings_of(db, server_id), now)
            )
        daily.save_state(db, server_id, state)


def turn_off(
    store: Store, server_id: int, channel_id: int, problem: DailyProblem, now: datetime
) -> None:
    """The home channel cannot be used. An invasion that nobody got to see does not use the day."""
    with store.writing_locked(server_id) as db:
        settings = servers.settings_of(db, server_id)
        if not settings.daily or settings.home_channel_id != channel_id:
            return  # A manager has changed it meanwhile.
        off = replace(settings, daily=False, daily_problem=problem)
        servers.save_settings(db, server_id, off, now)
        if (unseen := _unposted(db, server_id)) and not (unseen.defenders or unseen.board):
            discard(db, unseen)
            state = replace(daily.state_of(db, server_id), began_at=None, unplayed=0)
            daily.save_state(db, server_id, state)


def _is_due(db: Connection, server_id: int, now: datetime) -> bool:
    """If it is not, the schedule's next look is put off until it will be."""
    if (check_at := daily.check_at(db, server_id)) is None or now < check_at:
        return False
    # Counting from the look that was planned, and not from now, makes up an hour that was missed.
    due_at = daily.state_of(db, server_id).next_at(servers.settings_of(db, server_id), check_at)
    if due_at <= now or _unposted(db, server_id):
        return True
    daily.check_again_at(db, server_id, due_at)
    return False


def _unposted(db: Connection, server_id: int) -> Invasion | None:
    if daily.state_of(db, server_id).is_posted:
        return None
    return loading.open_one(db, server_id, is_daily=True)


def _start(db: Connection, server_id: int, now: datetime, seed: int) -> Invasion:
    """However late it is, it is today's, and lasts until the next is due."""
    if last := loading.open_one(db, server_id, is_daily=True):
        finish(db, server_id, last, now)
    settings, state = servers.settings_of(db, server_id), daily.state_of(db, server_id)
    begun = replace(
        state,
        began_at=now,
        day_ended_at=settings.renewal(now, state.day_ended_at),
        is_posted=False,
        unplayed=state.unplayed + 1,
    )
    daily.save_state(db, server_id, begun)
    goal = daily_goal(daily.recent_strikers(db, server_id, now))
    with speaking(settings.home_language):
        return waves.launch(db, server_id, goal, seed, begun.next_at(settings, now))
