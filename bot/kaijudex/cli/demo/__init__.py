"""`kaijudex demo`: the real bot, on simcord's in-memory Discord and a scratch database."""

import asyncio
import logging
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import discord
import simcord

from kaijudex.admin import schema
from kaijudex.cli.demo.conversation import Player, say
from kaijudex.cli.demo.script import play
from kaijudex.discord_ui import create_bot
from kaijudex.settings import Settings

_SEED = 1954


def run_demo(*, in_browser: bool) -> None:
    with tempfile.TemporaryDirectory() as folder, suppress(KeyboardInterrupt):
        settings = Settings(database_url=f"sqlite:///{Path(folder) / 'demo.sqlite3'}")
        _migrate(settings)
        asyncio.run(_serve(settings, in_browser))


def _migrate(settings: Settings) -> None:
    say("admin", "alembic upgrade head")
    logging.basicConfig(format="  │ %(message)s", stream=sys.stdout)
    logging.root.handlers[0].addFilter(lambda record: record.getMessage().startswith("Running"))
    schema.log_migrations()
    with schema.connect(settings) as database:
        schema.upgrade(database)
    logging.root.handlers.clear()


async def _serve(settings: Settings, in_browser: bool) -> None:
    bot = create_bot(settings)
    async with simcord.run(bot, settle_timeout=60) as env:
        env.backend.bot_user.name = "Kaijudex"
        guild = env.create_guild("Monster Island")
        channel = guild.create_text_channel("kaiju")
        role = guild.create_role("Manager", permissions=discord.Permissions(manage_guild=True))
        manager = guild.add_member(env.create_user("manager"), roles=[role])
        member = guild.add_member(env.create_user("member"))
        if not in_browser:
            bot.dispatcher.rng.seed(_SEED)
            await play(Player(manager, channel), Player(member, channel))
            return
        await manager.slash(channel, "help")
        async with env.preview(channel, viewers=[manager, member], layout="channel") as page:
            print(f"\nOpen {page.url}\nType / there for the commands. Ctrl-C stops.", flush=True)
            await page.wait_closed()
