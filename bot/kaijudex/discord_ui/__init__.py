"""The Discord bot. `create_bot` is public; everything else here is internal."""

from kaijudex.discord_ui.runtime.client import Kaijudex
from kaijudex.settings import Settings

__all__ = ["create_bot"]


def create_bot(settings: Settings | None = None) -> Kaijudex:
    """Makes the bot, unstarted. Without settings, it reads the environment and `.env`."""
    return Kaijudex(settings or Settings.load())
