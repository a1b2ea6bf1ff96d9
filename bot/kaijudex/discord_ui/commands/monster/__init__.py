"""/monster and /catch"""

from kaijudex.discord_ui.commands.monster import (
    catching,
    evolution,
    fights,
    roster,
    trades,
    training,
)

_PARTS = (training, roster, evolution, trades, fights)

COMMANDS = [command for part in _PARTS for command in part.COMMANDS]
"""Those under /monster. `catching.catch` stands alone."""
CONTROLS = [control for part in (*_PARTS, catching) for control in part.CONTROLS]
