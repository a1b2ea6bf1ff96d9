"""Turns what a screen made into what Discord takes: names, command mentions and pictures."""

from dataclasses import replace

import discord

from kaijudex.discord_ui.framework.drawing import PictureCache
from kaijudex.discord_ui.framework.member_names import MemberNames
from kaijudex.discord_ui.framework.reply import File, Reply
from kaijudex.discord_ui.framework.text import FIELD, fit, link_commands, plain
from kaijudex.discord_ui.framework.workers import Workers
from kaijudex.language import pgettext, speaking
from kaijudex.pictures.art import Loader
from kaijudex.pictures.picture import Picture

_MAX_KEY_NAME_LENGTH = 60
_ROOM_FOR_A_LABEL = 10


class Finisher:
    """Does for every reply what a screen cannot, since that takes I/O or a thread."""

    def __init__(self, client: discord.Client, workers: Workers, load_art: Loader) -> None:
        self.member_names = MemberNames(client)
        # Apart, or the large images, which seldom repeat, would push out the portraits.
        self._images = PictureCache(workers.pictures, load_art)
        self._portraits = PictureCache(workers.pictures, load_art)
        self.command_ids: dict[str, int] = {}
        """By top-level name, once Discord has told them."""

    async def finish(self, reply: Reply, server_id: int, turn: int | None = None) -> Reply:
        """Fill in a reply's names and draw its pictures. Call it once: it changes the embed."""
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
        elif picture := await self._portraits.get(reply.thumbnail, turn):
            pictures.append(
                File(picture.file_name("portrait.png"), picture.content, picture.alt_text)
            )
            reply.embed.set_thumbnail(url=f"attachment://{pictures[-1].name}")
        if picture := await self._images.get(reply.image, turn):
            pictures.append(
                File(picture.file_name(reply.image_name), picture.content, picture.alt_text)
            )
            reply.embed.set_image(url=f"attachment://{pictures[-1].name}")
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
        embed.add_field(
            name=pgettext("to a chart's numbered labels", "Key"),
            value=fit(names, FIELD, " · "),
            inline=False,
        )
