"""The bot as a process: from a token to a clean exit."""

import asyncio
import ctypes
import gc
import logging
import os
import platform
import signal
import sys
import threading
from contextlib import AsyncExitStack, suppress

import discord

from kaijudex.admin.schema import DatabaseDown
from kaijudex.discord_ui.runtime import network
from kaijudex.discord_ui.runtime.client import Kaijudex
from kaijudex.discord_ui.runtime.logs import start_logging
from kaijudex.discord_ui.runtime.network import DiscordDown
from kaijudex.errors import Refusal
from kaijudex.formats.limits import MIB
from kaijudex.settings import Settings

log = logging.getLogger(__name__)

_AUTHENTICATION_FAILED = 4004
_STUCK_THREAD_SECONDS = 3
# At Python's own 700, a burst of commands spends much of its three seconds collecting.
_OBJECTS_BETWEEN_COLLECTIONS = 10_000


def run(settings: Settings) -> None:
    """Runs the bot until a signal stops it, or until a failure that waiting cannot cure."""
    start_logging(settings)
    network.check_token(settings.discord_token)
    gc.freeze()  # discord.py and the commands, loaded by now, live to the end.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    _give_back_large_buffers()
    if sys.platform == "linux":  # A woken thread then waits its turn, which saves handovers.
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    asyncio.run(_serve(settings))


def _give_back_large_buffers() -> None:
    """Stops glibc from keeping freed memory in a heap for each thread, of up to 64 MiB."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold, most_heaps = -1, -3, -8
        for setting in (mmap_threshold, 4 * MIB), (trim_threshold, 8 * MIB), (most_heaps, 1):
            ctypes.CDLL(None).mallopt(*setting)


async def _serve(settings: Settings) -> None:
    async with Kaijudex(settings) as bot, AsyncExitStack() as stack:
        asked_to_stop = asyncio.create_task(_stop_signal().wait())
        connected = asyncio.create_task(_connect(bot, settings.discord_token))
        for task in (asked_to_stop, connected):
            stack.callback(task.cancel)
        await asyncio.wait([asked_to_stop, connected], return_when=asyncio.FIRST_COMPLETED)
        if connected.done():
            connected.result()
        await bot.finish_and_close()
    _exit_even_if_a_thread_is_stuck()


def _stop_signal() -> asyncio.Event:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        try:
            loop.add_signal_handler(number, stop.set)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    return stop


def _exit_even_if_a_thread_is_stuck() -> None:
    """Ends the process in a few seconds, even if a thread still waits for a frozen database."""

    def leave() -> None:
        log.warning("Exiting without waiting any longer for a thread that is stuck")
        os._exit(0)

    timer = threading.Timer(_STUCK_THREAD_SECONDS, leave)
    timer.daemon = True
    timer.start()


async def _connect(bot: discord.Client, token: str) -> None:
    await _log_in(bot, token)
    log.info(
        "Logged in as %s. Invite it: %s", bot.user, network.invite_link(bot.application_id or 0)
    )
    try:
        with network.explained_to_the_host():
            await bot.connect()
    except discord.ConnectionClosed as error:
        if error.code == _AUTHENTICATION_FAILED:
            raise network.token_rejected() from None
        raise Refusal(
            f"Discord closed the connection with code {error.code}. "
            "For 4010 or 4011, correct KAIJUDEX_SHARD_COUNT; otherwise start the bot again."
        ) from None


async def _log_in(bot: discord.Client, token: str) -> None:
    """Logs in, trying again while the network or PostgreSQL is down, as after a reboot."""
    for seconds in network.backoff():
        try:
            with network.explained_to_the_host():
                await bot.login(token)
            return
        except (DatabaseDown, DiscordDown) as problem:
            seconds = max(seconds, getattr(problem, "retry_after", 0))
            log.warning("%s Trying again in %d s.", problem, seconds)
        await asyncio.sleep(seconds)
