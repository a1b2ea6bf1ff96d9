"""/monster and /catch"""

from kaijudex.discord_ui.features import catching, evolution, roster, trades, training
from kaijudex.discord_ui.features.fights import handlers as fights

_PARTS = (training, roster, evolution, trades, fights)

COMMANDS = [command for part in _PARTS for command in part.COMMANDS]
"""Those under /monster. `catching.catch` stands alone."""
CONTROLS = [control for part in (*_PARTS, catching) for control in part.CONTROLS]
