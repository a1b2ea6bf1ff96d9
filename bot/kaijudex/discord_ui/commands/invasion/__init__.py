"""/invasion, and the buttons of the board and the panel."""

from kaijudex.discord_ui.commands.invasion import handlers

COMMANDS = [*handlers.COMMANDS]
CONTROLS = [*handlers.CONTROLS]
