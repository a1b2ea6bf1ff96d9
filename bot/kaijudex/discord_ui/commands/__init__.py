"""One module for each command group. A handler calls a service and hands the result to a screen."""

from kaijudex.discord_ui.client import TopCommand
from kaijudex.discord_ui.commands import (
    battle,
    fight,
    general,
    history,
    imports,
    invasion,
    leaderboard,
    monster,
    pokedex,
    privacy,
)

__all__ = ["COMMANDS", "fight", "imports"]  # These two add to other modules' groups.

COMMANDS: list[TopCommand] = [
    battle.battle,
    history.group,
    pokedex.group,
    monster.group,
    monster.catch,
    invasion.group,
    leaderboard.leaderboard,
    privacy.group,
    general.help,
]
