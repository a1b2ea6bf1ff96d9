"""The daily invasion: when it comes, its goal, and its threat."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from kaijudex.rules.server_settings import ServerSettings

MAX_DAILY_GOAL = 50
SHARE_OF_STRIKERS = 2 / 3
RECENT_DAYS = 3
"""How far back strikers are counted, and how many unplayed days bring a pause."""
THREAT_FOR_A_WIN = 1
THREAT_FOR_A_LOSS = -2

_DAY = timedelta(days=1)


def daily_goal(recent_strikers: int) -> int:
    """In waves."""
    return min(max(round(SHARE_OF_STRIKERS * recent_strikers), 1), MAX_DAILY_GOAL)


class Threat(NamedTuple):
    """The HP added to each daily invader, and the most that the server has reached."""

    level: int = 0
    best: int = 0

    def after(self, *, is_won: bool) -> "Threat":
        level = max(self.level + (THREAT_FOR_A_WIN if is_won else THREAT_FOR_A_LOSS), 0)
        return Threat(level, max(level, self.best))


@dataclass(frozen=True)
class DailyState:
    """What a server's daily invasions have left behind. No deletion of history touches it."""

    threat: Threat = Threat()  # noqa: RUF009
    began_at: datetime | None = None
    """When the last one began."""
    day_ended_at: datetime | None = None
    """When that day ended, in the time zone that the server had then."""
    is_posted: bool = True
    unplayed: int = 0
    """How many have begun since the last strike."""
    record: int = 0
    """The most waves that were beaten in one."""

    def next_at(self, settings: ServerSettings, since: datetime) -> datetime:
        """When the next is due, counting from the hour on the day of `since`, even if past.

        A day that has had one gets no second, whatever has become of the hour or the time zone.
        """
        day = settings.day_of(since)
        if self.began_at is None or self.day_ended_at is None:
            return settings.daily_invasion_on(day)
        day = max(day, settings.day_of(self.began_at) + _DAY, settings.day_of(self.day_ended_at))
        return max(settings.daily_invasion_on(day), self.day_ended_at)


def next_hour(settings: ServerSettings, now: datetime) -> datetime:
    """The first time after now that the daily invasion's hour strikes."""
    day = settings.day_of(now)
    today = settings.daily_invasion_on(day)
    return today if today > now else settings.daily_invasion_on(day + _DAY)
