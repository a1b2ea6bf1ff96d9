"""The bot's token, and the link that invites it to a server."""

import base64
import re

import discord

from kaijudex.discord_ui.framework.permissions import INVITE_PERMISSIONS
from kaijudex.errors import Refusal

PORTAL = "https://discord.com/developers/applications"
_GET_A_TOKEN = (
    f"open {PORTAL}, choose your application, then Bot and Reset Token, "
    "and put DISCORD_TOKEN=the-token in the file .env."
)


def check_token(token: str) -> None:
    if not token:
        raise Refusal(f"DISCORD_TOKEN is not set: {_GET_A_TOKEN}")
    if not re.fullmatch(r"[\w.-]+", token, re.ASCII):
        raise Refusal(f"DISCORD_TOKEN holds characters that no token has: {_GET_A_TOKEN}")


def token_rejected() -> Refusal:
    return Refusal(f"Discord rejected DISCORD_TOKEN: {_GET_A_TOKEN}")


def application_id_in(token: str) -> int:
    """A bot's token starts with its id, which is no secret."""
    try:
        start, _, _ = token.split(".")
        return int(base64.urlsafe_b64decode(start + "=="))
    except ValueError:
        raise Refusal(f"DISCORD_TOKEN does not look like a bot's token: {_GET_A_TOKEN}") from None


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=INVITE_PERMISSIONS)
