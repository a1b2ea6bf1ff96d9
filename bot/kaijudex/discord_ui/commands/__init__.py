"""One module for each command group. A handler calls a service and hands the result to a screen."""

from kaijudex.discord_ui.commands import (
    battle,
    fight,
    general,
    history,
    leaderboard,
    monster,
    privacy,
)
from kaijudex.discord_ui.commands.invasion import handlers as invasion
from kaijudex.discord_ui.commands.pokedex import imports, lookups
from kaijudex.discord_ui.runtime.client import TopCommand

__all__ = ["COMMANDS", "fight", "imports"]  # These two add to other modules' groups.

COMMANDS: list[TopCommand] = [
    battle.battle,
    history.group,
    lookups.group,
    monster.group,
    monster.catch,
    invasion.group,
    leaderboard.leaderboard,
    privacy.group,
    general.help,
]
