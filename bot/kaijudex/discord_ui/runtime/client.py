"""The client: what it asks of Discord, and how it starts and stops."""

import asyncio
import logging
from contextlib import AsyncExitStack
from typing import Any

import aiohttp
import discord
from discord import app_commands

from kaijudex.admin import schema, upkeep
from kaijudex.catalogues import catalogue, languages
from kaijudex.discord_ui.features import COMMANDS
from kaijudex.discord_ui.features.invasion.posts import update_boards
from kaijudex.discord_ui.features.welcome import welcome_if_new
from kaijudex.discord_ui.framework import routing
from kaijudex.discord_ui.framework.channels import failures_logged
from kaijudex.discord_ui.framework.delivery import note_arrival
from kaijudex.discord_ui.framework.dispatcher import Dispatcher
from kaijudex.discord_ui.runtime.logs import start_logging
from kaijudex.discord_ui.runtime.network import proxy_url
from kaijudex.discord_ui.runtime.registration import register
from kaijudex.discord_ui.runtime.schedule import Schedule
from kaijudex.pictures.lettering import use_font
from kaijudex.services import open_store, welcome
from kaijudex.settings import Settings
from kaijudex.storage.store import Store

log = logging.getLogger(__name__)

# Without a bound, a burst opens a connection for each command and runs out of file handles.
_MAX_CONNECTIONS = 256
_SHUTDOWN_SECONDS = 45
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
        await routing.refuse(interaction, routing.out_of_date if is_stale else lambda: error)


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
            await routing.route_click(interaction)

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
