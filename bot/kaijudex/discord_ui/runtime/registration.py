"""Tells Discord which commands exist, in each language, when they differ from what it has."""

import asyncio
import logging
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation
from discord.http import Route

from kaijudex.catalogues import catalogue, language_for
from kaijudex.discord_ui.framework.text import clip
from kaijudex.discord_ui.runtime.network import DiscordDown, backoff, explained_to_the_host
from kaijudex.errors import Refusal

CONTEXT = "command"
# With one longer text, Discord would refuse every command.
_MAX_LENGTH = 100
# Names stay English, because a mention works only with a command's default name.
TRANSLATED = (
    TranslationContextLocation.command_description,
    TranslationContextLocation.group_description,
    TranslationContextLocation.parameter_description,
    TranslationContextLocation.choice_name,
)


class CommandTranslator(app_commands.Translator):
    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        if context.location not in TRANSLATED:
            return None
        found = catalogue(language_for(locale.value)).pgettext(CONTEXT, string.message)
        # Discord drops a translation that equals the English, which would then look like a change.
        return clip(found, _MAX_LENGTH) if found != string.message else None


log = logging.getLogger(__name__)

_COMPARED = (
    *("name", "type", "description", "options", "required", "choices", "value", "autocomplete"),
    *("min_value", "max_value", "min_length", "max_length", "channel_types"),
    *("default_member_permissions", "contexts", "integration_types", "nsfw"),
    *("description_localizations", "name_localizations"),
)
_IN_ANY_ORDER = ("contexts", "integration_types", "channel_types")


class Registration:
    """Registers the commands, and fills `ids` with Discord's id for each top-level name.

    Of several processes, only one may change the commands. The others wait for it.
    """

    def __init__(
        self, tree: app_commands.CommandTree, ids: dict[str, int], *, may_change: bool
    ) -> None:
        self._tree = tree
        self._ids = ids
        self._may_change = may_change
        self._retrying: asyncio.Task[None] | None = None

    async def start(self) -> None:
        """Try once. After a failure, keep trying in the background, so that the bot can start."""
        await self._tree.set_translator(CommandTranslator())
        if not await self._try():
            self._retrying = asyncio.create_task(self._retry())

    def stop(self) -> None:
        if self._retrying:
            self._retrying.cancel()

    async def _retry(self) -> None:
        for seconds in backoff():
            await asyncio.sleep(seconds)
            if await self._try():
                return

    async def _try(self) -> bool:
        """Register the commands if they differ. Returns False if it is worth trying again."""
        try:
            with explained_to_the_host():
                registered = await fetch_commands(self._tree)
                self._ids.update({command["name"]: int(command["id"]) for command in registered})
                if not await changed_commands(self._tree, registered):
                    return True
                if self._may_change:
                    self._ids.update({each.name: each.id for each in await self._tree.sync()})
                    log.info("Registered %d commands with Discord", len(self._tree.get_commands()))
                return self._may_change
        except DiscordDown as problem:
            log.warning("The commands will be registered later. %s", problem)
            return False
        except Refusal as problem:
            log.error("The commands could not be registered. %s", problem)
            return True


async def fetch_commands(tree: app_commands.CommandTree) -> list[Any]:
    """Fetch the registered commands as raw JSON, because discord.py drops their translations."""
    route = Route("GET", "/applications/{id}/commands", id=tree.client.application_id)
    return list(await tree.client.http.request(route, params={"with_localizations": "true"}))


async def changed_commands(tree: app_commands.CommandTree, registered: list[Any]) -> list[str]:
    """The names of the commands that Discord lacks, has in another form, or should not have."""
    theirs = {command["name"]: _essence(command) for command in registered}
    ours = {
        command.name: _essence(await command.get_translated_payload(tree, CommandTranslator()))
        for command in tree.get_commands()
    }
    return sorted(name for name in ours | theirs if ours.get(name) != theirs.get(name))


def _essence(definition: dict[str, Any]) -> dict[str, object]:
    """Reduce a command or option to the fields that are compared, less those at their default."""
    essence: dict[str, object] = {}
    for key in _COMPARED:
        value = definition.get(key)
        if value is None or value is False or value in ([], {}):
            continue
        if key in _IN_ANY_ORDER:
            essence[key] = set(value)
        elif key == "default_member_permissions":  # Sent as a number, and returned as text.
            essence[key] = int(value)
        else:
            essence[key] = [*map(_essence, value)] if isinstance(value, list) else value
    return essence
