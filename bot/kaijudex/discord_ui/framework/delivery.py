"""Gets a reply to Discord inside its three seconds, and within its limits on files."""

import asyncio
import io
import logging
import zipfile
from collections.abc import Awaitable, Callable
from dataclasses import replace
from enum import Enum, auto
from typing import TypeVar

import aiohttp
import discord

from kaijudex.actor import Admission
from kaijudex.discord_ui.framework.reply import File, Reply
from kaijudex.discord_ui.framework.workers import WorkerPool
from kaijudex.formats.limits import MIB
from kaijudex.language import _

log = logging.getLogger(__name__)

T = TypeVar("T")

DISCORD_FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError)
DEFER_AFTER_SECONDS = 1.0
# The three seconds include the upload, which a home connection cannot do for much more than this.
_BYTES_SENT_IN_TIME = 256 * 1024
_ALREADY_ACKNOWLEDGED = 40060
# Missing permission, too large, a bad address, flagged as explicit, uploads limited in the server.
_PICTURE_REFUSED = (50013, 40005, 50035, 20009, 400001)
_ARRIVED_AT = "arrived_at"
# Discord takes 25 MiB in one request, of which the message needs a little.
ROOM_IN_A_MESSAGE = 24 * MIB


class ReplyMode(Enum):
    """Who sees a handler's replies."""

    PUBLIC = auto()
    PERSONAL = auto()
    """A member's own business: public, unless the server is set to be quiet."""
    PRIVATE = auto()
    IN_PLACE = auto()
    """Instead of the message that was clicked."""


def note_arrival(interaction: discord.Interaction) -> None:
    """Notes when an interaction arrived. In a burst, its handler starts much later."""
    interaction.extras[_ARRIVED_AT] = asyncio.get_running_loop().time()


class Delivery:
    """Sends one interaction's reply, and defers by itself if none comes in time.

    Discord may deliver an interaction twice, so another `Delivery` may be answering it too. A
    refusal therefore replaces nothing but this one's own placeholder.
    """

    def __init__(
        self, interaction: discord.Interaction, mode: ReplyMode, admission: Admission
    ) -> None:
        self._interaction = interaction
        self._mode = mode
        self._admission = admission
        self._deferring: asyncio.Task[None] | None = None
        self._is_acknowledged = False
        self._owns_placeholder = False
        self._is_placeholder_private = False
        loop = asyncio.get_running_loop()
        arrived_at = interaction.extras.get(_ARRIVED_AT) or loop.time()
        self._timer = loop.call_at(arrived_at + DEFER_AFTER_SECONDS, self._start_deferring)

    async def give_way(self) -> None:
        """Leaves another delivery time to answer, and never writes over its answer."""
        await self._stop_waiting()
        await asyncio.sleep(1.5 * DEFER_AFTER_SECONDS)
        self._owns_placeholder = False

    async def send(self, reply: Reply | discord.ui.Modal) -> int | None:
        """Sends the reply, and returns its message's id if Discord tells it."""
        if isinstance(reply, discord.ui.Modal):
            await self._send_form(reply)
            return None
        if sum(len(file.data) for file in (*reply.files, *reply.pictures)) > _BYTES_SENT_IN_TIME:
            self._start_deferring()
        await self._stop_waiting()
        message_id = await with_or_without_pictures(self._send, reply)
        if reply.announcement:
            await with_or_without_pictures(self._announce, reply.announcement)
        return message_id

    @property
    def _is_private(self) -> bool:
        """Tells whether the reply is private. A personal one is, until the setting is known."""
        if self._mode is ReplyMode.PERSONAL:
            return self._admission.is_quiet is not False
        return self._mode is ReplyMode.PRIVATE

    async def _send_form(self, form: discord.ui.Modal) -> None:
        await self._stop_waiting()
        if not self._is_acknowledged:
            await self._interaction.response.send_modal(form)
        else:  # A form can only be the first response.
            too_late = discord.Embed(description=_("I was too slow to open that form. Try again."))
            await self._finish(Reply(too_late, force_private=True))

    async def _send(self, reply: Reply) -> int | None:
        return await (self._finish if self._is_acknowledged else self._respond)(reply)

    async def _announce(self, reply: Reply) -> None:
        await self._interaction.followup.send(**reply.as_new_message())

    async def _respond(self, reply: Reply) -> int | None:
        response = self._interaction.response
        try:
            if self._mode is ReplyMode.IN_PLACE and not reply.force_private:
                sent = await response.edit_message(**reply.as_edit())
            else:
                is_private = reply.force_private or self._is_private
                sent = await response.send_message(**reply.as_new_message(), ephemeral=is_private)
        except discord.HTTPException as error:
            if error.code != _ALREADY_ACKNOWLEDGED:
                raise
            self._is_acknowledged = True
            return None if reply.force_private else await self._finish(reply)
        self._is_acknowledged = True
        return sent.message_id if sent else None

    async def _finish(self, reply: Reply) -> int | None:
        interaction = self._interaction
        if reply.force_private and not (self._owns_placeholder and self._is_placeholder_private):
            if self._owns_placeholder:
                # A follow-up would take the public placeholder's place, whatever its own flag.
                await interaction.edit_original_response(content=_("I answered that in private."))
                self._owns_placeholder = False
            await interaction.followup.send(**reply.as_new_message(), ephemeral=True)
            return None
        message = await interaction.edit_original_response(**reply.as_edit())
        self._owns_placeholder = False
        if reply.ping:  # An edit notifies nobody.
            await interaction.followup.send(**reply.as_ping())
        return message.id

    async def _stop_waiting(self) -> None:
        self._timer.cancel()
        if self._deferring:
            await self._deferring

    def _start_deferring(self) -> None:
        self._deferring = self._deferring or asyncio.create_task(self._defer())

    async def _defer(self) -> None:
        is_thinking = self._mode is not ReplyMode.IN_PLACE
        self._is_placeholder_private = self._is_private
        try:
            await self._interaction.response.defer(
                ephemeral=self._is_placeholder_private, thinking=is_thinking
            )
            self._owns_placeholder = is_thinking
        except DISCORD_FAILURES as error:
            if getattr(error, "code", None) != _ALREADY_ACKNOWLEDGED:
                log.warning("Discord did not take an acknowledgement: %s", error)
                return
        self._is_acknowledged = True


async def with_or_without_pictures(send: Callable[[Reply], Awaitable[T]], reply: Reply) -> T:
    """Sends a reply, and again without its pictures if Discord refuses those."""
    try:
        return await send(reply)
    except discord.HTTPException as error:
        has_pictures = reply.pictures or reply.embed.thumbnail
        if not has_pictures or error.code not in _PICTURE_REFUSED:
            raise
        log.warning("Discord did not take a picture, so the reply goes without: %s", error)
        return await send(reply.without_pictures())


async def fit_files(reply: Reply, limit: int, pool: WorkerPool) -> Reply:
    """Zips each file that is over the limit. One that is still over is left out, with a note."""
    limit = min(limit, ROOM_IN_A_MESSAGE // len(reply.files))
    files = []
    for file in reply.files:
        fitted = file if len(file.data) <= limit else await pool.run(_zipped, file)
        if len(fitted.data) <= limit:
            files.append(fitted)
        else:
            reply.embed.add_field(
                name=_("{file} is too large for Discord", file=file.name),
                value=_(
                    "Even a zip is too large. The host can get it with the `kaijudex` command line."
                ),
                inline=False,
            )
    return replace(reply, files=files)


def _zipped(file: File) -> File:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as output:
        output.writestr(file.name, file.data)
    return File(f"{file.name}.zip", archive.getvalue())
