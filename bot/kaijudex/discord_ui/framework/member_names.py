"""Puts members' names in place of the mentions that screens write.

Discord shows a mention in an embed as a bare number unless the reader's app happens to know
that user. Names are never stored: they come from interactions, or are asked of Discord.
"""

import asyncio
import re
from collections import OrderedDict
from contextlib import suppress

import discord

from kaijudex.discord_ui.framework.delivery import DISCORD_FAILURES
from kaijudex.discord_ui.framework.text import mention, plain

_MENTION = re.compile(r"<@(\d+)>")
_MAX_REMEMBERED = 10_000
_TIMEOUT_SECONDS = 2
_NOT_A_MEMBER = (10007, 10013)
# No longer than the shortest real mention, so that whatever fitted a limit still does.
_ROOM = 20


class MemberNames:
    def __init__(self) -> None:
        self._names: OrderedDict[tuple[int | None, int], str | None] = OrderedDict()
        """By server and user. None for someone who has left."""

    def remember(self, server_id: int | None, user_id: int, name: str | None) -> None:
        self._names[server_id, user_id] = name
        self._names.move_to_end((server_id, user_id))
        if len(self._names) > _MAX_REMEMBERED:
            self._names.popitem(last=False)

    async def fill_in(self, embed: discord.Embed, guild: discord.Guild | None) -> None:
        """A mention stays as it is if Discord does not give the name in time."""
        fields = embed.fields
        texts = [embed.description or "", *(field.value or "" for field in fields)]
        if not (ids := {int(id) for text in texts for id in _MENTION.findall(text)}):
            return
        server_id = guild.id if guild else None
        if guild and (unknown := [id for id in ids if (server_id, id) not in self._names]):
            with suppress(TimeoutError):
                async with asyncio.timeout(_TIMEOUT_SECONDS):
                    await asyncio.gather(*(self._fetch(guild, id) for id in unknown))

        def name(found: re.Match[str]) -> str:
            key = (server_id, int(found[1]))
            return _shown(self._names[key]) if key in self._names else found[0]

        embed.description, *values = (_MENTION.sub(name, text) for text in texts)
        for index, (field, value) in enumerate(zip(fields, values, strict=True)):
            embed.set_field_at(index, name=field.name, value=value, inline=field.inline)

    async def _fetch(self, guild: discord.Guild, user_id: int) -> None:
        try:
            self.remember(guild.id, user_id, (await guild.fetch_member(user_id)).display_name)
        except DISCORD_FAILURES as error:
            if getattr(error, "code", None) in _NOT_A_MEMBER:
                self.remember(guild.id, user_id, None)


def _shown(name: str | None) -> str:
    if name is None:
        return mention(None)
    cuts = (plain(name, width) for width in range(_ROOM, 0, -1))
    return next(cut for cut in cuts if len(cut) <= _ROOM)
