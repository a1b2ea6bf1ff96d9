"""What a server's managers have chosen, and the days that its time zone makes."""

from calendar import SUNDAY
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from functools import lru_cache
from importlib.resources import files
from zoneinfo import ZoneInfo

LAST_HOUR = 23
MAX_CATCHES = 20
MAX_SIGHTINGS = 6
LONGEST_DAY = timedelta(hours=26)
AUTO = "auto"
"""In place of a language: each member reads their own."""


@lru_cache(128)
def clock_of(zone: str) -> ZoneInfo:
    """Reads a zone's rules from the tzdata package. `ZoneInfo(zone)` would take the system's."""
    with files("tzdata").joinpath("zoneinfo", *zone.split("/")).open("rb") as file:
        return ZoneInfo.from_file(file, zone)


class Starters(StrEnum):
    """Who may begin an invasion."""

    EVERYONE = "everyone"
    MANAGERS = "managers"

    def include(self, *, is_manager: bool) -> bool:
        return is_manager or self is Starters.EVERYONE


class ChannelProblem(StrEnum):
    """Why the bot cannot post in the home channel, and so has turned something off."""

    CHANNEL_GONE = "channel_gone"
    FORBIDDEN = "forbidden"


@dataclass(frozen=True)
class ServerSettings:
    daily: bool = False
    hour: int = 18
    time_zone: str = "UTC"
    catches: int = 3
    starters: Starters = Starters.EVERYONE
    quiet: bool = False
    home_channel_id: int | None = None
    """Where the daily invasion and sightings are posted."""
    daily_problem: ChannelProblem | None = None
    sightings: int = 0
    """How many come each day."""
    sightings_problem: ChannelProblem | None = None
    language: str = AUTO
    managers_language: str = "en"
    """That of the manager who last saved the settings."""
    role: int | None = None
    """The id of the role that the daily invasion's post pings."""

    @property
    def home_language(self) -> str:
        """The language of the daily invasion and sightings."""
        return self.managers_language if self.language == AUTO else self.language

    @property
    def posts_at_home(self) -> bool:
        return self.daily or self.sightings > 0

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(clock_of(self.time_zone)).date()

    def end_of(self, day: date) -> datetime:
        return self._moment(day + timedelta(days=1), hour=0)

    def renewal(self, now: datetime, last: datetime | None) -> datetime:
        """Returns when a daily limit that is used now renews, given when it last did or will.

        After a change of time zone, `last` may lie inside today. The limit then holds until the end
        of tomorrow, so that no change makes a day shorter.
        """
        if last and last > now:
            return last
        start, end = self.bounds_of_day(now)
        return self.end_of(self.day_of(end)) if last and last > start else end

    def end_of_week(self, moment: datetime) -> datetime:
        day = self.day_of(moment)
        return self.end_of(day + timedelta(days=SUNDAY - day.weekday()))

    def bounds_of_day(self, moment: datetime) -> tuple[datetime, datetime]:
        day = self.day_of(moment)
        return self._moment(day, hour=0), self.end_of(day)

    def daily_invasion_on(self, day: date) -> datetime:
        return self._moment(day, self.hour)

    def _moment(self, day: date, hour: int) -> datetime:
        """Finds a local hour in UTC. A skipped one comes at the jump, and a repeated one first."""
        return datetime.combine(day, time(hour), clock_of(self.time_zone)).astimezone(UTC)
