"""A server's settings in words."""

import re

from kaijudex.rules.server_settings import DailyProblem

_PROBLEMS = {
    DailyProblem.CHANNEL_GONE: "its channel is gone",
    DailyProblem.FORBIDDEN: "the bot may not post in its channel",
}


def zone_name(zone: str) -> str:
    """The sign in a name such as `Etc/GMT-2` is the reverse of what people expect."""
    fixed = re.fullmatch(r"Etc/GMT([-+]\d+)", zone)
    return f"UTC{-int(fixed[1]):+}" if fixed else zone


def why_daily_is_off(problem: DailyProblem) -> str:
    return f"The daily invasion was turned off because {_PROBLEMS[problem]}."
