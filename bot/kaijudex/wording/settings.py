"""A server's settings in words."""

import re

from kaijudex.language import lazy
from kaijudex.rules.settings import ChannelProblem, ServerSettings

_DAILY_IS_OFF = {
    ChannelProblem.CHANNEL_GONE: lazy(
        "The daily invasion was turned off because its channel is gone."
    ),
    ChannelProblem.FORBIDDEN: lazy(
        "The daily invasion was turned off because the bot may not post in its channel."
    ),
}
_SIGHTINGS_ARE_OFF = {
    ChannelProblem.CHANNEL_GONE: lazy("Sightings were turned off because their channel is gone."),
    ChannelProblem.FORBIDDEN: lazy(
        "Sightings were turned off because the bot may not post in their channel."
    ),
}


def zone_name(zone: str) -> str:
    """Names a zone as people expect: `Etc/GMT-2`, whose sign is reversed, is `UTC+2`."""
    fixed = re.fullmatch(r"Etc/GMT([-+]\d+)", zone)
    return f"UTC{-int(fixed[1]):+}" if fixed else zone


def why_turned_off(settings: ServerSettings) -> list[str]:
    """Words a sentence for each thing that the bot turned off by itself."""
    daily, sightings = settings.daily_problem, settings.sightings_problem
    reasons = (daily and _DAILY_IS_OFF[daily], sightings and _SIGHTINGS_ARE_OFF[sightings])
    return [reason() for reason in reasons if reason]
