"""The daily invasion: when it comes, its goal, and its threat."""

from datetime import datetime, timedelta
from typing import NamedTuple

from kaijudex.rules.settings import ServerSettings

MAX_DAILY_GOAL = 50
SHARE_OF_STRIKERS = 2 / 3
RECENT_DAYS = 3
"""How far back strikers are counted, and how many unplayed days bring a pause."""
THREAT_FOR_A_WIN = 1
THREAT_FOR_A_LOSS = -2

_DAY = timedelta(days=1)


def daily_goal(recent_strikers: int) -> int:
    """Returns how many waves win the day."""
    return min(max(round(SHARE_OF_STRIKERS * recent_strikers), 1), MAX_DAILY_GOAL)


class Threat(NamedTuple):
    """The HP added to each daily invader, and the most that the server has reached."""

    level: int = 0
    best: int = 0

    def after(self, *, is_won: bool) -> "Threat":
        level = max(self.level + (THREAT_FOR_A_WIN if is_won else THREAT_FOR_A_LOSS), 0)
        return Threat(level, max(level, self.best))


def next_due(
    settings: ServerSettings, since: datetime, began_at: datetime | None, day_end: datetime | None
) -> datetime:
    """Returns when the next is due, from the hour on the day of `since`, even if that is past.

    The last began at `began_at`, in a day that lasts until `day_end`. That day gets no second,
    whatever has become of the hour or the time zone.
    """
    day = settings.day_of(since)
    if began_at is None or day_end is None:
        return settings.daily_invasion_on(day)
    day = max(day, settings.day_of(began_at) + _DAY, settings.day_of(day_end))
    return max(settings.daily_invasion_on(day), day_end)


def next_hour(settings: ServerSettings, now: datetime) -> datetime:
    """Returns the first time after now that the daily invasion's hour strikes."""
    day = settings.day_of(now)
    today = settings.daily_invasion_on(day)
    return today if today > now else settings.daily_invasion_on(day + _DAY)
