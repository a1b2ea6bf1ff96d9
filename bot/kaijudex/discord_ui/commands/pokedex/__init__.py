"""/pokedex"""

from kaijudex.discord_ui.features.editing import handlers as editing
from kaijudex.discord_ui.features.imports import handlers as imports
from kaijudex.discord_ui.features.pokedex import handlers as lookups

COMMANDS = [*lookups.COMMANDS, *imports.COMMANDS, *editing.COMMANDS]
CONTROLS = [*lookups.CONTROLS, *imports.CONTROLS, *editing.CONTROLS]
