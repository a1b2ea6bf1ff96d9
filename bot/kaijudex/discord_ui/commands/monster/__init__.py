"""/monster and /catch"""

from kaijudex.discord_ui.commands.monster import fights, roster

COMMANDS = [*roster.COMMANDS, *fights.COMMANDS]
CONTROLS = [*roster.CONTROLS, *fights.CONTROLS]
