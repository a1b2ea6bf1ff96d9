"""A loopback stand-in for Discord's gateway and REST API, for driving the real bot process.

simcord runs one action at a time, inside the bot's process. This takes any number at once, and
outlives a bot that is killed.
"""

from tests.support.stand_in.channels import Channel, Message
from tests.support.stand_in.interactions import Call
from tests.support.stand_in.payloads import APPLICATION, Upload, User
from tests.support.stand_in.server import TOKEN, StandIn

__all__ = ["APPLICATION", "TOKEN", "Call", "Channel", "Message", "StandIn", "Upload", "User"]
