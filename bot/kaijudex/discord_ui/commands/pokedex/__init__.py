"""/pokedex"""

from kaijudex.discord_ui.commands.pokedex import editing, imports, lookups

COMMANDS = [*lookups.COMMANDS, *imports.COMMANDS, *editing.COMMANDS]
CONTROLS = [*lookups.CONTROLS, *imports.CONTROLS, *editing.CONTROLS]
