"""What `kaijudex doctor --online` asks Discord, and what it makes of the answers.

Each check gives its findings, or raises a refusal that says what to put right.
"""

import asyncio
from dataclasses import dataclass
from typing import NamedTuple

import discord

from kaijudex.discord_ui.features import COMMANDS
from kaijudex.discord_ui.framework.channels import NEEDED
from kaijudex.discord_ui.runtime.client import CommandTree
from kaijudex.discord_ui.runtime.network import (
    PORTAL,
    explained_to_the_host,
    invite_link,
    proxy_url,
)
from kaijudex.discord_ui.runtime.registration import changed_commands, fetch_commands
from kaijudex.errors import Refusal
from kaijudex.rules.showing import counted, quoted, some_of

_TIMEOUT_SECONDS = 60
_SERVERS_A_PAGE = 200
_MAX_LISTED = 20


class JoinedServer(NamedTuple):
    """A server that the bot is in, and its permissions there."""

    id: int
    name: str
    granted: discord.Permissions

    def __str__(self) -> str:
        return f"{quoted(self.name)} ({self.id})"

    @property
    def missing(self) -> list[str]:
        if self.granted.administrator:
            return []
        return [name() for flag, name in NEEDED.items() if not getattr(self.granted, flag)]


@dataclass(frozen=True)
class Facts:
    """How Discord sees the bot."""

    bot_name: str
    application: discord.AppInfo
    changed_commands: list[str]
    servers: list[JoinedServer]


def ask_discord(token: str) -> Facts:
    """Gathers the facts. It only reads and never joins the gateway, so a bot may be running."""
    with explained_to_the_host():
        return asyncio.run(asyncio.wait_for(_ask(token), _TIMEOUT_SECONDS))


async def _ask(token: str) -> Facts:
    async with discord.Client(intents=discord.Intents(guilds=True), proxy=proxy_url()) as client:
        await client.login(token)
        tree = CommandTree(client)
        changed = await changed_commands(tree, await fetch_commands(tree))
        application = client.application or await client.application_info()
        return Facts(str(client.user), application, changed, await _fetch_servers(client))


async def _fetch_servers(client: discord.Client) -> list[JoinedServer]:
    """Fetches the bot's servers as raw JSON, because discord.py's objects drop its permissions."""
    found: list[JoinedServer] = []
    while True:
        after = max((server.id for server in found), default=None)
        page = await client.http.get_guilds(_SERVERS_A_PAGE, after=after, with_counts=False)
        for server in page:
            granted = discord.Permissions(int(server.get("permissions", 0)))
            found.append(JoinedServer(int(server["id"]), server["name"], granted))
        if len(page) < _SERVERS_A_PAGE:
            return found


def login(facts: Facts) -> str:
    if facts.application.interactions_endpoint_url:
        raise Refusal(
            "Discord sends every command to a web address instead of to this bot. "
            f"At {PORTAL}, under General Information, clear Interactions Endpoint URL."
        )
    if facts.application.bot_require_code_grant:
        raise Refusal(
            f"The invite link will fail. At {PORTAL}, under Bot, turn off Requires OAuth2 Code "
            "Grant."
        )
    return f"The token is good, and belongs to {facts.bot_name}."


def public_bot(facts: Facts) -> str:
    if facts.application.bot_public:
        raise Refusal(
            f"Anyone can add the bot to their server. Unless you want that: at {PORTAL}, under "
            "Installation, set Install Link to None; then under Bot, turn off Public Bot."
        )
    return "Only you can add the bot to a server."


def commands(facts: Facts) -> str:
    if facts.changed_commands:
        names = some_of([f"/{name}" for name in facts.changed_commands], _MAX_LISTED)
        raise Refusal(f"Discord's are not this release's: {names}. Start the bot to register them.")
    return f"Discord has all {len(COMMANDS)} as this release defines them."


def servers(facts: Facts) -> str:
    if not facts.servers:
        raise Refusal(f"The bot is in no server. Invite it: {invite_link(facts.application.id)}")
    names = some_of([*map(str, facts.servers)], _MAX_LISTED)
    return f"The bot is in {counted(len(facts.servers), 'server')}: {names}."


def permissions(facts: Facts) -> str:
    if gaps := [f"in {each}, {', '.join(each.missing)}" for each in facts.servers if each.missing]:
        lacks = some_of(gaps, _MAX_LISTED, separator="; ")
        raise Refusal(
            f"Boards and daily invasions need what the bot lacks: {lacks}. Allow "
            f"that to its role, or invite it again: {invite_link(facts.application.id)}"
        )
    return "No server withholds one, though a channel's own settings still can."
