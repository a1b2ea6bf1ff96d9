"""The one path by which every command, button and form gets its answer, even if it fails."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from random import Random
from time import perf_counter

import discord

from kaijudex.actor import Actor
from kaijudex.discord_ui.framework.attachments import fit_files
from kaijudex.discord_ui.framework.delivery import DISCORD_FAILURES, Delivery, ReplyMode
from kaijudex.discord_ui.framework.failures import refusal
from kaijudex.discord_ui.framework.member_names import MemberNames
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.discord_ui.framework.workers import BUSY, Workers
from kaijudex.errors import AlreadyHandled, Refusal, Unavailable
from kaijudex.storage.store import Store

log = logging.getLogger(__name__)

Handler = Callable[[Request], Awaitable[Reply | discord.ui.Modal]]
Observer = Callable[[str, str, float], None]
"""Told each interaction's name, outcome and seconds."""

_MAX_WORK_SECONDS = 120
_UNKNOWN_INTERACTION = 10062


class Dispatcher:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.workers = Workers(is_sqlite=store.database.file is not None)
        self.member_names = MemberNames()
        self.rng = Random()
        self.observers: list[Observer] = []
        self.in_flight: set[asyncio.Future[None]] = set()
        self.is_closing = False

    def request(self, interaction: discord.Interaction) -> Request:
        user, guild_id = interaction.user, interaction.guild_id
        self.member_names.remember(guild_id, user.id, user.display_name)
        actor = Actor(
            server_id=guild_id or user.id,  # A direct message is the user's own private server.
            user_id=user.id,
            now=discord.utils.utcnow(),
            is_manager=guild_id is None or interaction.permissions.manage_guild,
            interaction_id=interaction.id,
            seed=self.rng.getrandbits(63),
        )
        return Request(interaction, actor, self.store, self.workers, self.member_names)

    async def answer(
        self, interaction: discord.Interaction, name: str, mode: ReplyMode, handler: Handler
    ) -> None:
        started = perf_counter()
        done = asyncio.get_running_loop().create_future()
        self.in_flight.add(done)
        delivery = Delivery(interaction, mode)
        try:
            outcome = await self._serve(self.request(interaction), name, handler, delivery)
        finally:
            self.in_flight.remove(done)
            done.set_result(None)
        seconds = perf_counter() - started
        log.debug("%s: %s in %.0f ms", name, outcome, 1000 * seconds)
        for observe in self.observers:
            observe(name, outcome, seconds)

    async def drain(self, timeout_seconds: float) -> None:
        self.is_closing = True
        if self.in_flight:
            await asyncio.wait(self.in_flight, timeout=timeout_seconds)

    def close(self) -> None:
        self.workers.close()
        self.store.close()

    async def _serve(
        self, request: Request, name: str, handler: Handler, delivery: Delivery
    ) -> str:
        try:
            self._admit()
            async with asyncio.timeout(_MAX_WORK_SECONDS):
                outcome, reply = "ok", await handler(request)
            if isinstance(reply, Reply):
                reply = await self._made_ready(reply, request.interaction)
        except AlreadyHandled as error:
            # The first delivery should answer. This one speaks only if that one has died.
            await delivery.give_way()
            outcome, reply = "duplicate", refusal(str(error))
        except Exception as error:
            outcome, reply = _explain(error, name)

        try:
            message_id = await delivery.send(reply)
        except Exception as error:
            outcome, message_id = "undelivered", None
            await _apologise(error, name, delivery)
        if isinstance(reply, Reply) and reply.then:
            try:
                await reply.then(message_id)
            except (Refusal, *DISCORD_FAILURES) as error:
                log.warning("%s was answered, but its follow-up work failed: %s", name, error)
        return outcome

    async def _made_ready(self, reply: Reply, interaction: discord.Interaction) -> Reply:
        for message in filter(None, (reply, reply.announcement)):
            await self.member_names.fill_in(message.embed, interaction.guild)
        if reply.files:
            return await fit_files(reply, interaction.filesize_limit, self.workers.slow)
        return reply

    def _admit(self) -> None:
        if self.is_closing:
            raise Unavailable("I am restarting, so I did nothing. Try again in a minute.")
        if len(self.in_flight) > self.store.settings.backlog:
            raise Unavailable(BUSY)


def _explain(error: Exception, name: str) -> tuple[str, Reply]:
    if isinstance(error, TimeoutError):
        error = Unavailable(
            "That is taking too long. It may still happen, so check before a retry."
        )
    if isinstance(error, Unavailable):
        cause = " ".join(getattr(error, "__notes__", [str(error)]))
        reference = _log(logging.WARNING, f"{name} could not be served: {cause}")
        return "unavailable", refusal(str(error), reference)
    if isinstance(error, Refusal):
        return "refused", refusal(str(error))
    reference = _log(logging.ERROR, f"{name} failed", error)
    message = "Something went wrong on my side. Try again; if it keeps happening, tell the host."
    return "failed", refusal(message, reference)


async def _apologise(error: Exception, name: str, delivery: Delivery) -> None:
    if getattr(error, "code", None) == _UNKNOWN_INTERACTION:
        _log(logging.WARNING, f"{name} was handled, but Discord no longer knows the interaction")
        return
    reference = _log(logging.ERROR, f"Discord did not take the answer to {name}", error)
    message = "Discord did not take all of my answer. Any change was saved, so check first."
    try:
        await delivery.send(refusal(message, reference))
    except DISCORD_FAILURES as second_error:
        log.warning("Nor did it take the apology: %s", second_error, extra={"reference": reference})


def _log(level: int, message: str, error: Exception | None = None) -> str:
    """Returns the reference by which the host finds the line."""
    reference = secrets.token_hex(4)
    log.log(level, "%s", message, exc_info=error, extra={"reference": reference})
    return reference
