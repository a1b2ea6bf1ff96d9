"""Puts members' names in place of the mentions that screens write.

Discord shows a mention in an embed as a bare number unless the reader's app happens to know
that user. Names are never stored: they come from interactions, or are asked of Discord.
"""

import asyncio
import re

import discord
from cachetools import LRUCache

from kaijudex.discord_ui.framework.delivery import DISCORD_FAILURES
from kaijudex.discord_ui.framework.text import length, mention, plain

_MENTION = re.compile(r"<@(\d+)>")
_MAX_REMEMBERED = 10_000
_TIMEOUT_SECONDS = 2
_NOT_A_MEMBER = (10007, 10013)
# No longer than the shortest real mention, so that whatever fitted a limit still does.
_ROOM = 20

_Key = tuple[int, int]
"""A server's id and a user's."""


class MemberNames:
    """The display names most recently seen."""

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._names: LRUCache[_Key, str | None] = LRUCache(_MAX_REMEMBERED)
        """None for someone who has left."""
        self._fetches: dict[_Key, asyncio.Task[None]] = {}

    def remember(self, server_id: int, user_id: int, name: str | None) -> None:
        self._names[server_id, user_id] = name

    async def fill_in(self, texts: list[str], server_id: int) -> list[str]:
        """A mention stays as it is if Discord does not give the name in time."""
        keys = {(server_id, int(id)) for text in texts for id in _MENTION.findall(text)}
        # A direct message's server has its user's id, and no members to ask about.
        if unknown := [key for key in keys if key not in self._names and key[0] != key[1]]:
            # Waited for and never cancelled: discord.py stops all requests for good if one is
            # cancelled while it sleeps on a global rate limit.
            await asyncio.wait(map(self._fetching, unknown), timeout=_TIMEOUT_SECONDS)

        def name(found: re.Match[str]) -> str:
            key = (server_id, int(found[1]))
            return _shown(self._names[key]) if key in self._names else found[0]

        return [_MENTION.sub(name, text) for text in texts]

    def _fetching(self, key: _Key) -> asyncio.Task[None]:
        if key not in self._fetches:
            self._fetches[key] = asyncio.create_task(self._fetch(*key))
        return self._fetches[key]

    async def _fetch(self, server_id: int, user_id: int) -> None:
        try:
            member = await self._client.http.get_member(server_id, user_id)
            user = member["user"]
            name = member.get("nick") or user.get("global_name") or user["username"]
            self.remember(server_id, user_id, name)
        except DISCORD_FAILURES as error:
            if getattr(error, "code", None) in _NOT_A_MEMBER:
                self.remember(server_id, user_id, None)
        finally:
            del self._fetches[server_id, user_id]


def _shown(name: str | None) -> str:
    if name is None:
        return mention(None)
    cuts = (plain(name, width) for width in range(_ROOM, 0, -1))
    return next(cut for cut in cuts if length(cut) <= _ROOM)
