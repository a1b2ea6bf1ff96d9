"""`kaijudex demo`: the real bot, on simcord's in-memory Discord and a scratch database."""

import asyncio
import io
import logging
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import discord
import simcord
from simcord import ChannelHandle, Env, MemberActor

from kaijudex.admin import schema
from kaijudex.cli.demo import browser
from kaijudex.cli.demo.conversation import Player, say
from kaijudex.cli.demo.script import play
from kaijudex.discord_ui import create_bot
from kaijudex.settings import Settings

_SEED = 1954


def run_demo(*, in_browser: bool) -> None:
    with tempfile.TemporaryDirectory() as folder, suppress(KeyboardInterrupt):
        settings = Settings(
            database_url=f"sqlite:///{Path(folder) / 'demo.sqlite3'}", backups_kept=0
        )
        migration_log = _migrate(settings)
        asyncio.run(_serve(settings, in_browser))
        if not in_browser:
            say("admin, before all this", "alembic upgrade head")
            print(f"  │ {migration_log[0]}\n  │ …\n  │ {migration_log[-1]}")
            print("\nTry it yourself in a browser: kaijudex demo --browser")


def _migrate(settings: Settings) -> list[str]:
    """Returns Alembic's line for each revision."""
    log = io.StringIO()
    logging.basicConfig(format="%(message)s", stream=log)
    schema.log_migrations()
    with schema.connect(settings) as database:
        schema.upgrade(database)
    logging.root.handlers.clear()
    return [line for line in log.getvalue().splitlines() if line.startswith("Running")]


async def _serve(settings: Settings, in_browser: bool) -> None:
    bot = create_bot(settings)
    # simcord leaves the bot open, and Windows cannot remove a database file that is in use.
    with closing(bot.dispatcher):
        async with simcord.run(bot, settle_timeout=60) as env:
            bot.dispatcher.finisher.command_ids.clear()  # simcord cannot draw their mentions.
            channel, manager, member = _set_up_server(env)
            if in_browser:
                await browser.serve(env, channel, manager, member)
            else:
                bot.dispatcher.rng.seed(_SEED)
                await play(Player(env, manager, channel), Player(env, member, channel))


def _set_up_server(env: Env) -> tuple[ChannelHandle, MemberActor, MemberActor]:
    env.backend.bot_user.name = "Kaijudex"
    guild = env.create_guild("Monster Island")
    role = guild.create_role("Manager", permissions=discord.Permissions(manage_guild=True))
    manager = guild.add_member(env.create_user("manager"), roles=[role])
    return guild.create_text_channel("kaiju"), manager, guild.add_member(env.create_user("member"))
