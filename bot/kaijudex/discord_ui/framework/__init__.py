"""Dispatch, delivery, routing and workers. It knows no feature, and each needs these names."""

from kaijudex.discord_ui.framework.delivery import ReplyMode
from kaijudex.discord_ui.framework.dispatcher import control, out_of_date, slash_command
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.storage.store import Store

__all__ = ["Reply", "ReplyMode", "Request", "Store", "control", "out_of_date", "slash_command"]
