"""The bot as a process: from a token to a clean exit."""

import asyncio
import base64
import logging
import re
import signal
from contextlib import AsyncExitStack

import discord

from kaijudex.discord_ui.commands import COMMANDS, CONTROLS
from kaijudex.discord_ui.framework.delivery import DISCORD_FAILURES
from kaijudex.discord_ui.framework.permissions import INVITE_PERMISSIONS
from kaijudex.discord_ui.runtime.client import Kaijudex
from kaijudex.errors import Refusal, Unavailable
from kaijudex.settings import Settings

log = logging.getLogger(__name__)


_GET_A_TOKEN = (
    "open https://discord.com/developers/applications, choose your application, then Bot and "
    "Reset Token, and put DISCORD_TOKEN=the-token in the file .env."
)
_AUTHENTICATION_FAILED = 4004


def run(settings: Settings) -> None:
    check_token(settings.discord_token)
    asyncio.run(_serve(settings))


def check_token(token: str) -> None:
    if not token:
        raise Refusal(f"DISCORD_TOKEN is not set: {_GET_A_TOKEN}")
    if not re.fullmatch(r"[\w.-]+", token, re.ASCII):
        raise Refusal(f"DISCORD_TOKEN holds characters that no token has: {_GET_A_TOKEN}")


def application_id_in(token: str) -> int:
    """A bot's token starts with its id, which is no secret."""
    try:
        start, _, _ = token.split(".")
        return int(base64.urlsafe_b64decode(start + "=="))
    except ValueError:
        raise Refusal(f"DISCORD_TOKEN does not look like a bot's token: {_GET_A_TOKEN}") from None


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=INVITE_PERMISSIONS)


async def _serve(settings: Settings) -> None:
    async with AsyncExitStack() as stack:
        bot = await stack.enter_async_context(Kaijudex(settings, COMMANDS, CONTROLS))
        if settings.http_port:
            from kaijudex.discord_ui.runtime.monitoring import (
                monitoring,  # Late: most hosts never load it.
            )

            await stack.enter_async_context(monitoring(bot, settings.http_host, settings.http_port))
        asked_to_stop = asyncio.create_task(_stop_signal().wait())
        connected = asyncio.create_task(_connect(bot, settings.discord_token))
        for task in (asked_to_stop, connected):
            stack.callback(task.cancel)
        await asyncio.wait([asked_to_stop, connected], return_when=asyncio.FIRST_COMPLETED)
        if connected.done():
            connected.result()
        await bot.finish_and_close()


def _stop_signal() -> asyncio.Event:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        try:
            loop.add_signal_handler(number, stop.set)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    return stop


async def _connect(bot: discord.Client, token: str) -> None:
    rejected = Refusal(f"Discord rejected DISCORD_TOKEN: {_GET_A_TOKEN}")
    try:
        await bot.login(token)
        log.info("Logged in as %s. Invite it: %s", bot.user, invite_link(bot.application_id or 0))
        await bot.connect()
    except discord.LoginFailure:
        raise rejected from None
    except discord.ConnectionClosed as error:
        if error.code == _AUTHENTICATION_FAILED:
            raise rejected from None
        raise Refusal(
            f"Discord closed the connection with code {error.code}. "
            "For 4010 or 4011, correct KAIJUDEX_SHARD_COUNT; otherwise start the bot again."
        ) from None
    except DISCORD_FAILURES as error:
        raise Unavailable(
            f"Discord cannot be reached ({error}). Check the network, then start the bot again."
        ) from None
