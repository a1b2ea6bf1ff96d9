"""The demo that a visitor clicks through, with a clock that runs and a way to skip a day."""

import asyncio
from contextlib import suppress
from time import perf_counter
from typing import cast

import discord
from simcord import ChannelHandle, Env, MemberActor, SetupError
from simcord.preview import Preview

from kaijudex.cli.demo.script import WORLD
from kaijudex.discord_ui.runtime.client import Kaijudex
from kaijudex.discord_ui.runtime.schedule import Schedule

_DAY_SECONDS = 24 * 3600
# Short, since a tick in mid-command counts towards the second after which the bot defers.
_TICK_SECONDS = 0.1


async def serve(
    env: Env, channel: ChannelHandle, manager: MemberActor, member: MemberActor
) -> None:
    await set_the_scene(env, channel, manager)
    async with env.preview(channel, viewers=[manager, member], layout="channel") as page:
        print(f"\nOpen {page.url}")
        print("Type / there for the commands. /tomorrow skips a day. Ctrl-C stops.")
        print(f"For another world, attach {WORLD} to /pokedex import.", flush=True)
        clock = asyncio.create_task(keep_time(env, page))
        try:
            await page.wait_closed()
        finally:
            clock.cancel()


async def set_the_scene(env: Env, channel: ChannelHandle, manager: MemberActor) -> None:
    await _add_tomorrow_command(env)
    await manager.slash(channel, "manage settings", daily=True, hour=0)
    await env.advance_time(60)  # The bot posts today's invasion within a minute.
    await manager.slash(channel, "help")


async def keep_time(env: Env, page: Preview) -> None:
    """simcord's clock stands still by itself, and its `advance_time` would collide with a click."""
    day_shown = env.now().date()
    while True:
        before = perf_counter()
        await asyncio.sleep(_TICK_SECONDS)
        env.backend.advance_clock(perf_counter() - before)
        if env.now().date() != day_shown:
            with suppress(SetupError):  # A click is being answered, so try at the next tick.
                await page.refresh()  # The page counts "ends in a day" from its last refresh.
                day_shown = env.now().date()


async def _add_tomorrow_command(env: Env) -> None:
    bot = cast(Kaijudex, env.bot)

    @bot.tree.command()
    async def tomorrow(interaction: discord.Interaction) -> None:
        """Skip a day in this demo, for new catches and the next daily invasion"""
        await interaction.response.send_message("A day passes…")
        # A running schedule would make up each of the day's two thousand runs.
        bot.schedule.stop()
        env.backend.advance_clock(_DAY_SECONDS)
        bot.schedule = Schedule(bot.dispatcher)
        bot.schedule.start()

    await bot.tree.sync()
