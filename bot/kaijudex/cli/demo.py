"""`kaijudex demo`: the real bot, on simcord's in-memory Discord and a scratch database."""

import asyncio
import io
import logging
import re
import tempfile
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path
from time import perf_counter
from typing import Any, cast

import discord
import simcord
from simcord import ChannelHandle, Env, InteractionResult, MemberActor, ResponseMessage, SetupError
from simcord.preview import Preview

from kaijudex.admin import schema
from kaijudex.discord_ui import create_bot
from kaijudex.discord_ui.features.invasion.board import InvasionAction
from kaijudex.discord_ui.features.invasion.posts import SECONDS_BETWEEN_EDITS
from kaijudex.discord_ui.runtime.client import Kaijudex, Schedule
from kaijudex.resources import DATA
from kaijudex.services import settings as server_settings
from kaijudex.settings import Settings

_DECORATION = re.compile(r"(?<!\\)\*|`|\u200b|\\(?=\W|_)")


def say(who: str, what: str) -> None:
    print(f"\n{who} > {what}", flush=True)


def labels(message: ResponseMessage, *actions: str) -> list[str]:
    """Returns the message's buttons and menus, or only those for these actions."""
    items = (item for row in message.components for item in row["components"])
    return [
        item.get("label") or f"{item['placeholder']} ▾"
        for item in items
        if not actions or item["custom_id"].split(":")[0] in actions
    ]


def first_line(message: ResponseMessage) -> str:
    return _DECORATION.sub("", message.embeds[0].description or "").partition("\n")[0]


@dataclass(frozen=True)
class Player:
    """A simulated member whose commands are printed, each with the bot's answer."""

    env: Env
    member: MemberActor
    channel: ChannelHandle

    async def runs(self, command: str, **options: Any) -> ResponseMessage:
        shown = (value[0] if isinstance(value, tuple) else value for value in options.values())
        say(self.member.name, " ".join([f"/{command}", *map(str, shown)]))
        answer = _answer(await self.member.slash(self.channel, command, **options))
        self.reads(answer)
        return answer

    async def presses(self, message: ResponseMessage, label: str) -> ResponseMessage:
        """Press a button and print nothing, since an invasion takes a few dozen presses."""
        return _answer(await self.member.click(message, label=label))

    def reads(self, message: ResponseMessage) -> None:
        lines = self._lines(message.embeds[0])
        extras = [f"[{label}]" for label in labels(message)]
        extras += [f"(shows {file.filename})" for file in message.attachments]
        for line in filter(None, [*lines, " ".join(extras)]):
            print(f"  │ {line}")

    def _lines(self, embed: discord.Embed) -> list[str]:
        fields = [
            f"{field.name}: {'; '.join(str(field.value).splitlines())}" for field in embed.fields
        ]
        text = "\n".join(filter(None, [embed.title, embed.description, *fields, embed.footer.text]))
        return re.sub(r"<t:\d+:R>", "in a day", _DECORATION.sub("", text)).splitlines()


def _answer(result: InteractionResult) -> ResponseMessage:
    if result.response is None:
        raise RuntimeError("the bot did not answer")
    return result.response


WORLD = DATA / "lantern-isles.zip"


async def play(manager: Player, member: Player) -> None:
    """Shows the three commands that the bot is for, then a turn in the sample world."""
    for sample in ("monsters1.txt", "monsters2.txt"):
        await member.runs("battle", file=(sample, (DATA / sample).read_bytes()))
    await member.runs("pokedex continent", name="Asia")
    await member.runs("monster learn", attack="slash")

    preview = await manager.runs("pokedex import", file=(WORLD.name, WORLD.read_bytes()))
    say(manager.member.name, "presses [Replace]")
    await manager.presses(preview, "Replace")
    await manager.runs("catch", continent="Lighthouse Rock")
    board = await manager.runs("invasion start")
    for player in (manager, member):
        if labels(board, InvasionAction.DEFEND):
            await _defend(player, board)
    say("board", "now shows")
    member.reads(board)


async def _defend(player: Player, board: ResponseMessage) -> None:
    """Sends monsters and strikes with the top button. Only a finishing blow is printed."""
    say(player.member.name, "presses [Defend], sends monsters and strikes")
    panel = await player.presses(board, "Defend")
    while buttons := labels(panel, InvasionAction.STRIKE, InvasionAction.SEND):
        panel = await player.presses(panel, buttons[0])
        if "defeats" in (news := first_line(panel)):
            print(f"  │ {news}")
    await player.env.advance_time(SECONDS_BETWEEN_EDITS)


# Short, since a tick in mid-command counts towards the second after which the bot defers.
_TICK_SECONDS = 0.1


async def _serve_page(
    env: Env, channel: ChannelHandle, manager: MemberActor, member: MemberActor
) -> None:
    await add_tomorrow_command(env)
    async with env.preview(channel, viewers=[manager, member], layout="channel") as page:
        print(f"\nOpen {page.url}")
        print("Type / there for the commands. /tomorrow skips a day. Ctrl-C stops.")
        print(f"For another world, attach {WORLD} to /pokedex import.", flush=True)
        clock = asyncio.create_task(keep_time(env, page))
        try:
            await page.wait_closed()
        finally:
            clock.cancel()


async def keep_time(env: Env, page: Preview) -> None:
    """Moves simcord's clock in step with real time. `advance_time` would collide with a click."""
    day_shown = env.now().date()
    while True:
        before = perf_counter()
        await asyncio.sleep(_TICK_SECONDS)
        env.backend.advance_clock(perf_counter() - before)
        if env.now().date() != day_shown:
            with suppress(SetupError):  # A click is being answered, so try at the next tick.
                await page.refresh()  # The page counts "ends in a day" from its last refresh.
                day_shown = env.now().date()


async def add_tomorrow_command(env: Env) -> None:
    bot = cast(Kaijudex, env.bot)

    @bot.tree.command()
    async def tomorrow(interaction: discord.Interaction) -> None:
        """Skip a day in this demo, for new catches and the next daily invasion"""
        await interaction.response.send_message("A day passes…")
        request = bot.dispatcher.request(interaction)
        host = replace(request.actor, is_manager=True)
        overview = await request.workers.reads.run(server_settings.show, request.store, host)
        days, a_day_on = overview.settings, host.now + timedelta(days=1)
        then = max(a_day_on, days.daily_invasion_on(days.day_of(a_day_on)))
        # A running schedule would make up each of the day's two thousand runs.
        bot.schedule.stop()
        env.backend.advance_clock((then - host.now).total_seconds())
        bot.schedule = Schedule(bot.dispatcher)
        bot.schedule.start()

    await bot.tree.sync()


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
    """Upgrades the database, and returns Alembic's line for each revision."""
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
            await env.settle()  # The bot posts its welcome.
            if in_browser:
                await _serve_page(env, channel, manager, member)
            else:
                bot.dispatcher.rng.seed(_SEED)
                await play(Player(env, manager, channel), Player(env, member, channel))


def _set_up_server(env: Env) -> tuple[ChannelHandle, MemberActor, MemberActor]:
    env.backend.bot_user.name = "Kaijudex"
    guild = env.create_guild("Monster Island")
    role = guild.create_role("Manager", permissions=discord.Permissions(manage_guild=True))
    manager = guild.add_member(env.create_user("manager"), roles=[role])
    return guild.create_text_channel("kaiju"), manager, guild.add_member(env.create_user("member"))
