"""Every slash command and control. A handler calls a service and hands the result to a screen.

A feature is one file here, or one folder. It is found by itself, and imports no other feature.
"""

from importlib import import_module
from pkgutil import walk_packages

from discord import Permissions
from discord.app_commands import Group

from kaijudex.discord_ui.framework.dispatcher import CONTROLS, SLASH_COMMANDS, TopCommand

__all__ = ["COMMANDS", "CONTROLS"]

_GROUPS = (
    Group(name="history", description="Past battles, invasions and fights"),
    Group(name="pokedex", description="Who lives where"),
    Group(name="monster", description="Your monsters and their attacks"),
    Group(name="invasion", description="Hold off the invaders together"),
    Group(name="privacy", description="Your data in this server"),
    Group(
        name="manage",
        description="Settings and moderation",
        default_permissions=Permissions(manage_guild=True),
    ),
)


def _load_commands() -> list[TopCommand]:
    for module in walk_packages(__path__, f"{__name__}."):
        import_module(module.name)
    groups = {group.name: group for group in _GROUPS}
    for name, command in SLASH_COMMANDS.items():
        if " " in name:
            groups[name.split()[0]].add_command(command)
    return [*_GROUPS, *(command for command in SLASH_COMMANDS.values() if not command.parent)]


COMMANDS = _load_commands()
