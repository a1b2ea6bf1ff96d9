"""A server's settings in words."""

from kaijudex.rules.server_settings import DailyProblem

_PROBLEMS = {
    DailyProblem.CHANNEL_GONE: "its channel is gone",
    DailyProblem.FORBIDDEN: "the bot may not post in its channel",
}


def why_daily_is_off(problem: DailyProblem) -> str:
    return f"The daily invasion was turned off because {_PROBLEMS[problem]}."
