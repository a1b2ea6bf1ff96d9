"""Gets a reply to Discord inside its three seconds, however long the work takes."""

import asyncio
import logging
from enum import Enum, auto

import aiohttp
import discord

from kaijudex.discord_ui.reply import Reply

log = logging.getLogger(__name__)

DISCORD_FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError)
DEFER_AFTER_SECONDS = 1.0
_ALREADY_ACKNOWLEDGED = 40060


class Where(Enum):
    PUBLIC = auto()
    PRIVATE = auto()
    IN_PLACE = auto()
    """Instead of the message that was clicked."""


class Delivery:
    """One interaction's way back. It defers by itself if no reply comes in time."""

    def __init__(self, interaction: discord.Interaction, where: Where) -> None:
        self._interaction = interaction
        self._where = where
        self._deferring: asyncio.Task[None] | None = None
        self._is_acknowledged = False
        self._timer = asyncio.get_running_loop().call_later(DEFER_AFTER_SECONDS, self._time_up)

    def stop_waiting(self) -> None:
        self._timer.cancel()

    async def send(self, reply: Reply | discord.ui.Modal) -> int | None:
        """Returns the id of the message, if Discord tells it."""
        self.stop_waiting()
        if isinstance(reply, discord.ui.Modal):
            await self._interaction.response.send_modal(reply)
            return None
        if self._deferring:
            await self._deferring
        message_id = await (self._finish if self._is_acknowledged else self._respond)(reply)
        if reply.announcement:
            await self._interaction.followup.send(**reply.announcement.as_new_message())
        return message_id

    async def _respond(self, reply: Reply) -> int | None:
        response = self._interaction.response
        try:
            if self._where is Where.IN_PLACE and not reply.is_aside:
                sent = await response.edit_message(**reply.as_edit())
            else:
                is_private = reply.is_aside or self._where is Where.PRIVATE
                sent = await response.send_message(**reply.as_new_message(), ephemeral=is_private)
        except discord.HTTPException as error:
            if error.code != _ALREADY_ACKNOWLEDGED:
                raise
            # Another delivery of this interaction got in first. A refusal must not undo its news.
            self._is_acknowledged = True
            return None if reply.is_aside else await self._finish(reply)
        self._is_acknowledged = True
        return sent.message_id if sent else None

    async def _finish(self, reply: Reply) -> int | None:
        interaction = self._interaction
        if reply.is_aside and self._where is Where.IN_PLACE:
            await interaction.followup.send(**reply.as_new_message(), ephemeral=True)
            return None
        message = await interaction.edit_original_response(**reply.as_edit())
        if reply.ping:  # An edit notifies nobody.
            users = discord.AllowedMentions(users=[discord.Object(reply.ping)])
            await interaction.followup.send(f"<@{reply.ping}>", allowed_mentions=users)
        return message.id

    def _time_up(self) -> None:
        self._deferring = asyncio.create_task(self._defer())

    async def _defer(self) -> None:
        try:
            await self._interaction.response.defer(
                ephemeral=self._where is Where.PRIVATE, thinking=self._where is not Where.IN_PLACE
            )
        except DISCORD_FAILURES as error:
            if getattr(error, "code", None) != _ALREADY_ACKNOWLEDGED:
                log.warning("Discord did not take an acknowledgement: %s", error)
                return
        self._is_acknowledged = True
