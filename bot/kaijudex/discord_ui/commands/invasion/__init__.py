"""/invasion, and the buttons of the board and the panel."""

from kaijudex.discord_ui.features.invasion import handlers

COMMANDS = [*handlers.COMMANDS]
CONTROLS = [*handlers.CONTROLS]
