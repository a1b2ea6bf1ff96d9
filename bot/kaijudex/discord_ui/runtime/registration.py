"""Tells Discord which commands exist, in each language, when they differ from what it has."""

import asyncio
import logging
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation
from discord.http import Route

from kaijudex.discord_ui.framework.dispatcher import Dispatcher
from kaijudex.discord_ui.framework.text import clip
from kaijudex.discord_ui.runtime.network import DiscordDown, backoff, explained_to_the_host
from kaijudex.errors import Refusal
from kaijudex.language import catalogue, language_for

log = logging.getLogger(__name__)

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
_COMPARED = (
    *("name", "type", "description", "options", "required", "choices", "value", "autocomplete"),
    *("min_value", "max_value", "min_length", "max_length", "channel_types"),
    *("default_member_permissions", "contexts", "integration_types", "nsfw"),
    *("description_localizations", "name_localizations"),
)
_IN_ANY_ORDER = ("contexts", "integration_types", "channel_types")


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


async def register(tree: app_commands.CommandTree, dispatcher: Dispatcher) -> None:
    """Registers the commands. After a failure it lets the bot start, and keeps trying."""

    async def retry() -> None:
        for seconds in backoff():
            await asyncio.sleep(seconds)
            if await _try(tree, dispatcher):
                return

    await tree.set_translator(CommandTranslator())
    if not await _try(tree, dispatcher):
        dispatcher.background.start(register, retry)


async def _try(tree: app_commands.CommandTree, dispatcher: Dispatcher) -> bool:
    """Notes the commands' ids, and registers them if they differ. False means try again."""
    ids = dispatcher.finisher.command_ids
    try:
        with explained_to_the_host():
            registered = await fetch_commands(tree)
            ids.update({command["name"]: int(command["id"]) for command in registered})
            if await changed_commands(tree, registered):
                if not dispatcher.store.settings.is_main_process:
                    return False  # Only the main process changes them. The others wait for it.
                ids.update({each.name: each.id for each in await tree.sync()})
                log.info("Registered %d commands with Discord", len(tree.get_commands()))
    except DiscordDown as problem:
        log.warning("The commands will be registered later. %s", problem)
        return False
    except Refusal as problem:
        log.error("The commands could not be registered. %s", problem)
    return True


async def fetch_commands(tree: app_commands.CommandTree) -> list[Any]:
    """Fetches the registered commands as raw JSON, because discord.py drops their translations."""
    route = Route("GET", "/applications/{id}/commands", id=tree.client.application_id)
    return list(await tree.client.http.request(route, params={"with_localizations": "true"}))


async def changed_commands(tree: app_commands.CommandTree, registered: list[Any]) -> list[str]:
    """Names the commands that Discord lacks, has in another form, or should not have."""
    theirs = {command["name"]: _essence(command) for command in registered}
    ours = {
        command.name: _essence(await command.get_translated_payload(tree, CommandTranslator()))
        for command in tree.get_commands()
    }
    return sorted(name for name in ours | theirs if ours.get(name) != theirs.get(name))


def _essence(definition: dict[str, Any]) -> dict[str, object]:
    """Reduces a command or option to the fields that are compared, less those at their default."""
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
