"""Every command that the code defines, by the name that a person types."""

import pkgutil
from enum import StrEnum

import click
from discord import AppCommandOptionType, app_commands

from kaijudex import discord_ui
from kaijudex.cli import app
from kaijudex.discord_ui.features import COMMANDS


def slash_commands():
    groups = (top.commands if isinstance(top, app_commands.Group) else [top] for top in COMMANDS)
    return {f"/{command.qualified_name}": command for group in groups for command in group}


def terminal_commands(command=app, name="kaijudex", *, with_groups=False):
    if not isinstance(command, click.Group):
        return {name: command}
    found = {name: command} if with_groups else {}
    for word, inner in command.commands.items():
        found |= terminal_commands(inner, f"{name} {word}", with_groups=with_groups)
    return found


def all_actions():
    for module in pkgutil.walk_packages(discord_ui.__path__, f"{discord_ui.__name__}."):
        for thing in vars(pkgutil.resolve_name(module.name)).values():
            if StrEnum in getattr(thing, "__bases__", ()) and thing.__module__ == module.name:
                yield from thing


def required_options(command, someone):
    """A value of the right kind for each option that a slash command needs."""
    kind = AppCommandOptionType
    samples = {
        kind.string: "Asia",
        kind.integer: 1,
        kind.attachment: b"a,bug,Asia\nb,bug,Asia",
        kind.user: someone.actor,
    }
    return {option.name: samples[option.type] for option in command.parameters if option.required}
