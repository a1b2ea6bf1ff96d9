"""The one path by which every command, button and form gets its answer, even if it fails.

`@slash_command`, `@control` and `@suggesting` name the handlers, which the `Dispatcher` runs.
"""

import asyncio
import gc
import inspect
import logging
import secrets
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from functools import partial, wraps
from random import Random
from time import perf_counter
from typing import Any, TypeVar, cast

import discord
from discord import Embed, app_commands
from discord.app_commands import Choice
from discord.utils import format_dt

from kaijudex import separate_process
from kaijudex.actor import Actor
from kaijudex.discord_ui.framework import controls
from kaijudex.discord_ui.framework.background import Background
from kaijudex.discord_ui.framework.delivery import DISCORD_FAILURES, Delivery, ReplyMode, fit_files
from kaijudex.discord_ui.framework.finishing import Finisher
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.discord_ui.framework.text import DESCRIPTION, clip, command, length, plain
from kaijudex.discord_ui.framework.workers import BUSY, Workers
from kaijudex.errors import AlreadyHandled, NextStep, Refusal, Unavailable, unavailable
from kaijudex.formats.limits import MIB
from kaijudex.language import _, lazy, pgettext, speaking
from kaijudex.rules.names import NameIndex
from kaijudex.services import admission, pokedex, worlds
from kaijudex.storage.store import Store

log = logging.getLogger(__name__)

Answer = Awaitable[Reply | discord.ui.Modal]
Handler = Callable[[Request], Answer]
H = TypeVar("H", bound=Callable[..., Answer])
SlashCommand = app_commands.Command[Any, ..., Any]
TopCommand = SlashCommand | app_commands.Group
V = TypeVar("V", str, int)
Autocomplete = Callable[[discord.Interaction, str], Coroutine[Any, Any, list[Choice[V]]]]
Observer = Callable[[str, str, float], None]
"""Told each interaction's name, outcome and seconds."""

_MAX_WORK_SECONDS = 120
_BYTES_WORTH_COLLECTING = 4 * MIB
_AMBER = 0xE0A030
_UNKNOWN_INTERACTION = 10062
_MAX_CAUSE_LENGTH = DESCRIPTION // 2 - 150  # Escaping may double it, and the next step follows.
_SECONDS_TO_SUGGEST = 2
_MAX_CHOICE_LENGTH = 100

SLASH_COMMANDS: dict[str, SlashCommand] = {}
CONTROLS: dict[str, tuple[Callable[..., Answer], ReplyMode]] = {}


class Dispatcher:
    """Runs each interaction's handler, and sees that its reply or its failure is delivered."""

    def __init__(self, client: discord.Client, store: Store) -> None:
        self.client = client
        self.store = store
        self.workers = Workers(
            partial(worlds.load, store), is_sqlite=store.database.file is not None
        )
        self.finisher = Finisher(client, self.workers, partial(pokedex.sprite, store))
        self._shards = store.settings.shard_ids or range(store.settings.shard_count)
        self.background = Background(len(self._shards) / store.settings.shard_count)
        self.rng = Random()
        self.observers: list[Observer] = []
        self.in_flight: set[asyncio.Future[None]] = set()
        self.is_closing = False

    def request(self, interaction: discord.Interaction) -> Request:
        user, guild_id = interaction.user, interaction.guild_id
        actor = Actor(
            server_id=guild_id or user.id,  # A direct message is the user's own private server.
            user_id=user.id,
            now=discord.utils.utcnow(),
            is_manager=guild_id is None or interaction.permissions.manage_guild,
            interaction_id=interaction.id,
            seed=self.rng.getrandbits(63),
            is_autocomplete=interaction.type is discord.InteractionType.autocomplete,
            is_direct=guild_id is None,
        )
        self.finisher.member_names.remember(actor.server_id, user.id, user.display_name)
        return Request(interaction, actor, self.store, self.workers, self.finisher)

    def is_on_our_shards(self, server_id: int) -> bool:
        """Tells whether Discord sends that server's events to this process."""
        return (server_id >> 22) % self.store.settings.shard_count in self._shards

    async def answer(
        self, interaction: discord.Interaction, name: str, mode: ReplyMode, handler: Handler
    ) -> None:
        started = perf_counter()
        done = asyncio.get_running_loop().create_future()
        self.in_flight.add(done)
        try:
            request = self.request(interaction)
            delivery = Delivery(interaction, mode, request.actor.admission)
            with speaking(request.language):
                outcome = await self._serve(request, name, handler, delivery)
        finally:
            self.in_flight.remove(done)
            done.set_result(None)
        if request.file_bytes > _BYTES_WORTH_COLLECTING:
            gc.collect()  # Tracebacks and discord.py's uploads keep files in reference cycles.
        seconds = perf_counter() - started
        log.debug("%s: %s in %.0f ms", name, outcome, 1000 * seconds)
        for observe in self.observers:
            observe(name, outcome, seconds)

    async def drain(self, timeout_seconds: float) -> None:
        """Refuses whatever comes from now on, and waits for what is in flight."""
        self.is_closing = True
        if self.in_flight:
            await asyncio.wait(self.in_flight, timeout=timeout_seconds)

    def close(self) -> None:
        self.workers.close()
        separate_process.end_all()
        self.store.close()

    async def _serve(
        self, request: Request, name: str, handler: Handler, delivery: Delivery
    ) -> str:
        try:
            outcome, reply = "ok", await self._run(request, handler)
        except AlreadyHandled as error:
            # The first delivery should answer. This one speaks only if that one has died.
            await delivery.give_way()
            outcome, reply = "duplicate", refusal(error)
        except Exception as error:
            outcome, reply = explain(error, name)

        try:
            if isinstance(reply, Reply):
                reply = await self.finisher.finish(reply, request.actor.server_id, request.turn)
            message_id = await delivery.send(reply)
        except Exception as error:
            outcome, message_id = "undelivered", None
            await apologise(error, name, delivery)
        if isinstance(reply, Reply) and reply.then:
            try:
                await reply.then(message_id)
            except (Refusal, *DISCORD_FAILURES) as error:
                log.warning("%s was answered, but its follow-up work failed: %s", name, error)
        return outcome

    async def _run(self, request: Request, handler: Handler) -> Reply | discord.ui.Modal:
        if self.is_closing:
            raise unavailable(lazy("I am restarting, so I did nothing. Try again in a minute."))
        if len(self.in_flight) > self.store.settings.backlog:
            raise unavailable(BUSY)
        async with asyncio.timeout(_MAX_WORK_SECONDS):
            try:
                reply = await handler(request)
                if isinstance(reply, Reply) and reply.files:
                    limit = request.interaction.filesize_limit
                    reply = await fit_files(reply, limit, self.workers.slow)
                    request.file_bytes += sum(len(file.data) for file in reply.files)
            except Refusal as error:
                if not isinstance(error, Unavailable):
                    await _pass_the_gate(request)
                raise
            finally:
                await request.end_heavy_turn()
            await _pass_the_gate(request)
        return reply


async def _pass_the_gate(request: Request) -> None:
    """Checks that the member is not blocked, unless one of the handler's transactions has."""
    if request.actor.admission.is_quiet is None:
        await request.read(admission.admit)


def refusal(error: Refusal, reference: str | None = None) -> Reply:
    text = error.worded(
        command, partial(format_dt, style="R"), partial(plain, width=_MAX_CAUSE_LENGTH)
    )
    embed = Embed(description=text, colour=_AMBER)
    if reference:
        embed.set_footer(text=pgettext("of an error", "Reference {reference}", reference=reference))
    return Reply(embed, force_private=True)


def explain(error: Exception, name: str) -> tuple[str, Reply]:
    """Logs a failure, and returns its outcome for the metrics and the member's reply."""
    if isinstance(error, TimeoutError):
        error = unavailable(
            lazy("That is taking too long. It may still happen, so check before a retry.")
        )
    if isinstance(error, Unavailable):
        cause = " ".join(getattr(error, "__notes__", [str(error)]))
        reference = _log(logging.WARNING, f"{name} could not be served: {cause}")
        return "unavailable", refusal(error, reference)
    if isinstance(error, Refusal):
        return "refused", refusal(error)
    reference = _log(logging.ERROR, f"{name} failed", error)
    message = _("Something went wrong on my side. Try again; if it keeps happening, tell the host.")
    return "failed", refusal(Refusal(message), reference)


async def apologise(error: Exception, name: str, delivery: Delivery) -> None:
    """Logs that Discord did not take an answer, and tries to tell the member."""
    if getattr(error, "code", None) == _UNKNOWN_INTERACTION:
        _log(logging.WARNING, f"{name} was handled, but Discord no longer knows the interaction")
        return
    reference = _log(logging.ERROR, f"Discord did not take the answer to {name}", error)
    message = _("Discord did not take all of my answer. Any change was saved, so check first.")
    try:
        await delivery.send(refusal(Refusal(message), reference))
    except DISCORD_FAILURES as second_error:
        log.warning("Nor did it take the apology: %s", second_error, extra={"reference": reference})


def _log(level: int, message: str, error: Exception | None = None) -> str:
    """Logs a line, and returns the reference by which the host finds it."""
    reference = secrets.token_hex(4)
    log.log(level, "%s", message, exc_info=error, extra={"reference": reference})
    return reference


def dispatcher_of(interaction: discord.Interaction) -> Dispatcher:
    dispatcher: Dispatcher = cast(Any, interaction.client).dispatcher
    return dispatcher


def slash_command(
    name: str, mode: ReplyMode | Callable[..., ReplyMode] = ReplyMode.PUBLIC
) -> Callable[[H], H]:
    """Answers a command, such as `monster learn`. The handler's docstring is what Discord shows.

    Where the mode depends on the command's options, give a function that takes them by name.
    """

    def register(handler: H) -> H:
        @wraps(handler)  # discord.py reads the options from the handler's signature.
        async def callback(interaction: discord.Interaction, /, **options: Any) -> None:
            await dispatcher_of(interaction).answer(
                interaction,
                f"/{name}",
                mode(**options) if callable(mode) else mode,
                lambda request: handler(request, **options),
            )

        SLASH_COMMANDS[name] = app_commands.command(name=name.split()[-1])(callback)
        return handler

    return register


def control(action: str, mode: ReplyMode = ReplyMode.IN_PLACE) -> Callable[[H], H]:
    """Answers a button, menu or form. The handler gets a request, then the numbers in its id.

    Messages outlive releases, so rename an action when the meaning of its numbers changes. A
    handler with several actions stands for the one written nearest to it.
    """

    def register(handler: H) -> H:
        if action in CONTROLS:
            raise ValueError(f"Two handlers answer the action {action}.")
        CONTROLS[action] = handler, mode
        controls.ACTION_NAMES.setdefault(handler, action)
        return handler

    return register


async def route_click(interaction: discord.Interaction) -> None:
    data = cast(dict[str, Any], interaction.data)
    action, *texts = controls.split_id(data["custom_id"])
    try:
        handler, mode = CONTROLS[action]
        numbers = controls.parse_numbers(texts + data.get("values", []))
        inspect.signature(handler).bind(interaction, *numbers)
    except (KeyError, ValueError, TypeError):
        await refuse(interaction, out_of_date)
    else:
        await dispatcher_of(interaction).answer(
            interaction, action, mode, lambda request: handler(request, *numbers)
        )


async def refuse(interaction: discord.Interaction, error: Callable[[], Exception]) -> None:
    """Answers an interaction that reached no handler, making the error in the reader's language."""

    async def fail(_request: Request) -> Reply:
        raise error()

    await dispatcher_of(interaction).answer(interaction, "unknown", ReplyMode.PRIVATE, fail)


def out_of_date() -> Refusal:
    return Refusal(
        _("That is out of date. Run the command again."),
        NextStep(lazy("Or see {command}."), "help"),
    )


def suggesting(find: Callable[[Store, Actor, str], Mapping[V, str]]) -> Autocomplete[V]:
    """Makes an autocomplete handler of a function that gives the label for each value.

    Discord cannot be asked to wait for one, so after a refusal or a delay it suggests nothing.
    """

    async def suggest(interaction: discord.Interaction, typed: str) -> list[Choice[V]]:
        request = dispatcher_of(interaction).request(interaction)
        try:
            async with asyncio.timeout(_SECONDS_TO_SUGGEST):
                with speaking(request.language):
                    found = await request.read(find, str(typed))
        except (Refusal, TimeoutError):
            return []
        return [
            Choice(name=clip(label, _MAX_CHOICE_LENGTH), value=value)
            for value, label in found.items()
            if length(str(value)) <= _MAX_CHOICE_LENGTH
        ]

    return suggest


def nearest_names(names: NameIndex, typed: str) -> dict[str, str]:
    return {name: name for name in names.suggest(typed, controls.MAX_OPTIONS)}
