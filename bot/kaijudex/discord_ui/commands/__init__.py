"""Every slash command and control. A handler calls a service and hands the result to a screen.

Each module lists its handlers in `COMMANDS` and `CONTROLS`. Importing one registers nothing.
"""

from discord import Permissions

from kaijudex.discord_ui.commands import invasion, monster, pokedex
from kaijudex.discord_ui.features import help as general
from kaijudex.discord_ui.features import leaderboard, privacy
from kaijudex.discord_ui.features import settings as manage
from kaijudex.discord_ui.features.battles import history
from kaijudex.discord_ui.features.battles import upload as battle
from kaijudex.discord_ui.features.catching import catch
from kaijudex.discord_ui.framework.routing import TopCommand, command_group

COMMANDS: list[TopCommand] = [
    *battle.COMMANDS,
    command_group("history", "Past battles, invasions and fights", history.COMMANDS),
    command_group("pokedex", "Who lives where", pokedex.COMMANDS),
    command_group("monster", "Your monsters and their attacks", monster.COMMANDS),
    catch,
    command_group("invasion", "Hold off the space monsters together", invasion.COMMANDS),
    *leaderboard.COMMANDS,
    command_group("privacy", "Your data in this server", privacy.COMMANDS),
    command_group(
        "manage",
        "Settings and moderation",
        manage.COMMANDS,
        default_permissions=Permissions(manage_guild=True),
    ),
    *general.COMMANDS,
]
CONTROLS = {
    control.action: control
    for feature in (
        battle,
        history,
        pokedex,
        monster,
        invasion,
        leaderboard,
        privacy,
        manage,
        general,
    )
    for control in feature.CONTROLS
}
