"""Turns what a screen made into what Discord takes: names, command mentions and pictures."""

import asyncio
import logging
import re
from dataclasses import replace

import discord
from cachetools import LRUCache

from kaijudex.discord_ui.framework.delivery import DISCORD_FAILURES
from kaijudex.discord_ui.framework.reply import Drawing, File, Reply
from kaijudex.discord_ui.framework.text import FIELD, fit, length, link_commands, mention, plain
from kaijudex.discord_ui.framework.workers import WorkerPool, Workers
from kaijudex.language import current_language, pgettext, speaking
from kaijudex.pictures.canvas import Picture
from kaijudex.pictures.portraits import Loader, art_from

log = logging.getLogger(__name__)

_MAX_KEY_NAME_LENGTH = 60
_ROOM_FOR_A_LABEL = 10
_MENTION = re.compile(r"<@(\d+)>")
_MAX_NAMES_KEPT = 10_000
_SECONDS_TO_FETCH_NAMES = 2
_NOT_A_MEMBER = (10007, 10013)
# No longer than the shortest real mention, so that whatever fitted a limit still does.
_ROOM_FOR_A_NAME = 20
_Key = tuple[int, int]
"""A server's id and a user's."""
MAX_CACHED_BYTES = 4 * 1024 * 1024
_BYTES_AROUND_A_PICTURE = 2048


class Finisher:
    """Does for every reply what a screen cannot, since that takes I/O or a thread."""

    def __init__(self, client: discord.Client, workers: Workers, load_art: Loader) -> None:
        self.member_names = MemberNames(client)
        # Two caches, so that large images, which seldom repeat, do not push out the portraits.
        self._images = PictureCache(workers.pictures, load_art)
        self._portraits = PictureCache(workers.pictures, load_art)
        self.command_ids: dict[str, int] = {}
        """By top-level name, once Discord has told them."""

    async def finish(self, reply: Reply, server_id: int, turn: int | None = None) -> Reply:
        """Fills in a reply's names and draws its pictures. Call it once: it changes the embed."""
        with speaking(reply.language):
            await self._fill_in_mentions(reply.embed, server_id)
            if reply.announcement:
                announcement = await self.finish(reply.announcement, server_id, turn)
                reply = replace(reply, announcement=announcement)
            return await self._with_pictures(reply, turn or server_id)

    async def _with_pictures(self, reply: Reply, turn: int) -> Reply:
        if not (reply.image or reply.thumbnail):
            return reply
        pictures = []
        if isinstance(reply.thumbnail, str):
            reply.embed.set_thumbnail(url=reply.thumbnail)
        elif reply.thumbnail and (picture := await self._portraits.get(reply.thumbnail, turn)):
            name = picture.file_name("portrait.png")
            pictures.append(File(name, picture.content, picture.alt_text))
            reply.embed.set_thumbnail(url=f"attachment://{name}")
        if reply.image and (picture := await self._images.get(reply.image, turn)):
            name = picture.file_name(reply.image_name)
            pictures.append(File(name, picture.content, picture.alt_text))
            reply.embed.set_image(url=f"attachment://{name}")
            _add_key(reply.embed, picture)
        return replace(reply, pictures=pictures)

    async def _fill_in_mentions(self, embed: discord.Embed, server_id: int) -> None:
        fields = embed.fields
        before = [embed.description or "", *(field.value or "" for field in fields)]
        if not any("<" in text for text in before):
            return
        named = await self.member_names.fill_in(before, server_id)
        description, *values = (link_commands(text, self.command_ids) for text in named)
        embed.description = description or None
        for index, (field, value) in enumerate(zip(fields, values, strict=True)):
            embed.set_field_at(index, name=field.name, value=value, inline=field.inline)


def _add_key(embed: discord.Embed, picture: Picture) -> None:
    if picture.key:
        width = min(_MAX_KEY_NAME_LENGTH, FIELD // len(picture.key) - _ROOM_FOR_A_LABEL)
        names = [f"{label} {plain(name)}" for label, name in picture.short_key(width).items()]
        heading = pgettext("to a chart's numbered labels", "Key")
        embed.add_field(name=heading, value=fit(names, FIELD, " · "), inline=False)


class MemberNames:
    """The display names most recently seen. They are never stored.

    Discord shows a mention in an embed as a bare number, unless the reader's app knows that user.
    """

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._names: LRUCache[_Key, str | None] = LRUCache(_MAX_NAMES_KEPT)
        """None for someone who has left."""
        self._fetches: dict[_Key, asyncio.Task[None]] = {}

    def remember(self, server_id: int, user_id: int, name: str | None) -> None:
        self._names[server_id, user_id] = name

    async def fill_in(self, texts: list[str], server_id: int) -> list[str]:
        """Replaces each mention with the member's name, if it is known or Discord gives it soon."""
        keys = {(server_id, int(id)) for text in texts for id in _MENTION.findall(text)}
        # A direct message's server has its user's id, and no members to ask about.
        if unknown := [key for key in keys if key not in self._names and key[0] != key[1]]:
            # Waited for and never cancelled: discord.py stops all requests for good if one is
            # cancelled while it sleeps on a global rate limit.
            await asyncio.wait(map(self._fetching, unknown), timeout=_SECONDS_TO_FETCH_NAMES)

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
    cuts = (plain(name, width) for width in range(_ROOM_FOR_A_NAME, 0, -1))
    return next(cut for cut in cuts if length(cut) <= _ROOM_FOR_A_NAME)


class PictureCache:
    """Draws pictures off the event loop, and keeps the latest, up to a number of bytes."""

    def __init__(
        self, pool: WorkerPool, load_art: Loader, max_bytes: int = MAX_CACHED_BYTES
    ) -> None:
        self._pool = pool
        self._load_art = load_art
        self._pictures: LRUCache[object, Picture] = LRUCache(max_bytes, _size)

    async def get(self, drawing: Drawing, server_id: int) -> Picture | None:
        """Returns the picture, or None if it cannot be drawn: a reply is whole without it."""
        key = (drawing.key, current_language())
        if picture := self._pictures.get(key):
            return picture
        try:
            draw = art_from(self._load_art)(drawing.draw)
            picture = await self._pool.run_in_turn(server_id, draw)
        except Exception:
            log.exception("A picture could not be drawn")
            return None
        if _size(picture) <= self._pictures.maxsize:
            self._pictures[key] = picture
        return picture


def _size(picture: Picture) -> int:
    return len(picture.content) + _BYTES_AROUND_A_PICTURE
