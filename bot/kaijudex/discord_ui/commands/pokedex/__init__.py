"""/pokedex"""

from kaijudex.discord_ui.commands.pokedex import imports, lookups

COMMANDS = [*lookups.COMMANDS, *imports.COMMANDS]
CONTROLS = [*lookups.CONTROLS, *imports.CONTROLS]
