"""Tells Discord which commands exist, when they differ from what it has."""

import logging
from typing import Any

from discord import app_commands

from kaijudex.discord_ui.framework.delivery import DISCORD_FAILURES

log = logging.getLogger(__name__)

_COMPARED = (
    *("name", "type", "description", "options", "required", "choices", "value", "autocomplete"),
    *("contexts", "min_value", "max_value", "min_length", "max_length"),
)


async def register_commands(tree: app_commands.CommandTree) -> None:
    wanted = [command.to_dict(tree) for command in tree.get_commands()]
    try:
        # The raw form, because discord.py's objects for fetched commands drop some fields.
        known = await tree.client.http.get_global_commands(tree.client.application_id or 0)
        if _by_name(known) != _by_name(wanted):
            await tree.sync()
            log.info("Registered %d commands with Discord", len(wanted))
    except DISCORD_FAILURES as error:
        log.error("Could not register the commands (%s). Restart the bot to try again.", error)


def _by_name(commands: list[Any]) -> dict[str, object]:
    return {command["name"]: _essence(command) for command in commands}


def _essence(definition: Any) -> object:
    """Without the ids that Discord adds, or the defaults that it leaves out."""
    if isinstance(definition, list):
        return [_essence(part) for part in definition]
    if isinstance(definition, dict):
        return {key: _essence(definition[key]) for key in _COMPARED if definition.get(key)}
    return definition
