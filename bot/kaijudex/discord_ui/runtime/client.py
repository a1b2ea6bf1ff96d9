"""The client: what it asks of Discord, how it starts and stops, and its periodic work."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial
from typing import Any

import aiohttp
import discord
from discord import app_commands
from discord.ext import tasks
from discord.utils import utcnow

from kaijudex import separate_process
from kaijudex.admin import schema, upkeep
from kaijudex.admin.backups import back_up_daily, daily_folder
from kaijudex.discord_ui.features import COMMANDS
from kaijudex.discord_ui.features.invasion.posts import stop_editing, tend_invasions, update_boards
from kaijudex.discord_ui.features.sightings import tend_sightings
from kaijudex.discord_ui.features.welcome import welcome_if_new, welcome_servers
from kaijudex.discord_ui.framework.channels import failures_logged
from kaijudex.discord_ui.framework.delivery import note_arrival
from kaijudex.discord_ui.framework.dispatcher import Dispatcher, out_of_date, refuse, route_click
from kaijudex.discord_ui.runtime.logs import start_logging
from kaijudex.discord_ui.runtime.network import proxy_url
from kaijudex.discord_ui.runtime.registration import register
from kaijudex.errors import Refusal
from kaijudex.language import catalogue, languages
from kaijudex.pictures.canvas import use_font
from kaijudex.services import open_store, welcome
from kaijudex.settings import Settings
from kaijudex.storage.store import Store

log = logging.getLogger(__name__)

Job = Callable[[Dispatcher], Awaitable[None]]

# Without a bound, a burst opens a connection for each command and runs out of file handles.
_MAX_CONNECTIONS = 256
_SHUTDOWN_SECONDS = 45
_MAX_BACKUP_SECONDS = 6 * 3600
_CLICKS = (discord.InteractionType.component, discord.InteractionType.modal_submit)

# The bot has no voice, so the warnings about voice libraries would only confuse a host.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class CommandTree(app_commands.CommandTree):
    """The slash commands, for servers that install the bot and for direct messages to it."""

    def __init__(self, client: discord.Client) -> None:
        super().__init__(
            client,
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        for command in COMMANDS:
            self.add_command(command)

    async def on_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError, /
    ) -> None:
        is_stale = isinstance(
            error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch
        )
        await refuse(interaction, out_of_date if is_stale else lambda: error)


class Kaijudex(discord.AutoShardedClient):
    """The bot. It hands every interaction to its dispatcher, and runs its schedule."""

    def __init__(self, settings: Settings) -> None:
        shards: dict[str, Any] = {"shard_ids": settings.shard_ids and list(settings.shard_ids)}
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            activity=discord.Game("/today"),
            max_messages=None,
            proxy=proxy_url(),
            shard_count=settings.shard_count,
            **shards,
        )
        use_font(settings.font)
        self.settings = settings
        self._monitoring: AsyncExitStack | None = None
        self.dispatcher = Dispatcher(self, open_store(settings))
        self.schedule = Schedule(self.dispatcher)
        self.tree = CommandTree(self)

    def run(self, token: str = "", **options: Any) -> None:
        """Runs until stopped, with the settings' token and logging unless others are given."""
        if not any("log" in name for name in options):
            start_logging(self.settings)
            options["log_handler"] = None
        super().run(token or self.settings.discord_token, **options)

    async def login(self, token: str) -> None:
        """Starts monitoring, prepares the database and logs in. A failure may be retried."""
        if (port := self.settings.http_port) and not self._monitoring:
            # Most hosts set no port, and need not load aiohttp's server.
            from kaijudex.discord_ui.runtime.monitoring import monitoring

            stack = AsyncExitStack()
            await stack.enter_async_context(monitoring(self, self.settings.http_host, port))
            self._monitoring = stack
        await self.dispatcher.workers.writes.run(schema.prepare, self.dispatcher.store)
        await self.http.close()
        self.http.connector = aiohttp.TCPConnector(limit=_MAX_CONNECTIONS)
        await super().login(token)

    async def setup_hook(self) -> None:
        await self.dispatcher.workers.slow.run(_load_languages, self.dispatcher.store)
        with failures_logged("Noting the bot's start"):
            store, now = self.dispatcher.store, discord.utils.utcnow()
            await self.dispatcher.workers.writes.run(welcome.note_start, store, now)
        self.schedule.start()
        await register(self.tree, self.dispatcher)

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        if event == "interaction":
            note_arrival(*args)
        super().dispatch(event, *args, **kwargs)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type in _CLICKS:
            await route_click(interaction)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        store, writes = self.dispatcher.store, self.dispatcher.workers.writes
        await writes.run(upkeep.note_bot_removed, store, guild.id, None)
        await welcome_if_new(self.dispatcher, guild)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        """Welcomes a server whose invitation came while the bot was disconnected."""
        await welcome_if_new(self.dispatcher, guild)

    async def on_posts_due(self) -> None:
        await self.schedule.post_now()

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        store, writes = self.dispatcher.store, self.dispatcher.workers.writes
        await writes.run(upkeep.note_bot_removed, store, guild.id, discord.utils.utcnow())

    async def on_board_change(self, server_id: int, change: discord.Interaction) -> None:
        update_boards(self.dispatcher, server_id, change)

    async def finish_and_close(self) -> None:
        """Finishes the commands in flight, refuses new ones, and then disconnects."""
        log.info("Stopping, after the %d commands in flight", len(self.dispatcher.in_flight))
        await self.dispatcher.drain(_SHUTDOWN_SECONDS)
        await asyncio.gather(*(shard.disconnect() for shard in self.shards.values()))
        await self.dispatcher.drain(3)
        await self.close()

    async def close(self) -> None:
        self.schedule.stop()
        await super().close()
        if self._monitoring:
            await self._monitoring.aclose()
        self.dispatcher.close()


def _load_languages(store: Store) -> None:
    """Loads the servers' languages and the translations, so that no reply waits for them."""
    store.load_languages()
    for language in languages():
        catalogue(language)


async def back_up(dispatcher: Dispatcher) -> None:
    """Makes the day's backup if it is still due. After a failure, the next run tries again."""
    settings, run, now = dispatcher.store.settings, dispatcher.workers.slow.run, utcnow()
    folder = daily_folder(settings, dispatcher.store.database)
    if not (folder and settings.is_main_process):
        return
    try:
        if not await run(folder.has_one_from, now):
            # In a thread, it would slow members' commands by holding Python's lock.
            work = partial(back_up_daily, settings, now)
            log.info("Backed up to %s", await run(separate_process.call, work, _MAX_BACKUP_SECONDS))
    except Exception as error:
        if not dispatcher.is_closing:
            is_explained = isinstance(error, Refusal)
            log.error("The daily backup failed. %s", error, exc_info=not is_explained)
            await run(folder.record_failure, now, str(error) if is_explained else "See the log.")
    if advice := await run(folder.of_a_lost_database):
        log.error("%s", advice)


async def sweep(dispatcher: Dispatcher) -> None:
    await dispatcher.workers.slow.run(upkeep.sweep, dispatcher.store, utcnow())


async def check_servers(dispatcher: Dispatcher) -> None:
    """Finds which of this process's servers have removed the bot, or added it again."""
    joined, store = {guild.id for guild in dispatcher.client.guilds}, dispatcher.store
    check = upkeep.check_where_the_bot_is
    await dispatcher.workers.slow.run(check, store, joined, dispatcher.is_on_our_shards, utcnow())


# Any process may turn a daily invasion on, and it must then be posted within a minute.
_SECONDS_BETWEEN_RUNS: dict[Job, float] = {
    sweep: 3600,
    check_servers: 3600,
    welcome_servers: 3600,
    back_up: 3600,
    tend_invasions: 45,
    tend_sightings: 45,
}


class Schedule:
    """Runs each periodic job in a loop of its own."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        self._loops = {
            job: tasks.loop(seconds=seconds)(self._run)
            for job, seconds in _SECONDS_BETWEEN_RUNS.items()
        }

    def start(self) -> None:
        for job, loop in self._loops.items():
            loop.start(job)

    def stop(self) -> None:
        for loop in self._loops.values():
            loop.cancel()
        self._dispatcher.background.cancel()
        stop_editing(self._dispatcher)

    async def post_now(self) -> None:
        """Posts what is due, without waiting for the next round."""
        for job in (tend_invasions, tend_sightings):
            await self._run(job)

    async def _run(self, job: Job) -> None:
        """Runs a job once. A failure is only logged, or it would end the loop."""
        await self._dispatcher.client.wait_until_ready()
        with failures_logged(f"The periodic job {job.__name__}"):
            await job(self._dispatcher)
