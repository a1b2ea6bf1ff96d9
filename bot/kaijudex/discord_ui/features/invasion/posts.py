"""Posts the daily invasion and keeps boards up to date. No answer or shutdown waits for this."""

import asyncio
import logging
from dataclasses import replace
from functools import partial

import discord
from cachetools import LRUCache
from discord.ext import tasks

from kaijudex.discord_ui.features.invasion import board as screens
from kaijudex.discord_ui.framework import Reply, Request, channels
from kaijudex.discord_ui.framework.channels import Access, failures_logged
from kaijudex.discord_ui.framework.dispatcher import Dispatcher, dispatcher_of
from kaijudex.rules.invasion.state import Board, Invasion
from kaijudex.rules.settings import ChannelProblem
from kaijudex.services.invasion import posts

log = logging.getLogger(__name__)

# An edit, and the members' names on it.
_MOST_REQUESTS_TO_CLOSE_A_BOARD = 13
SECONDS_BETWEEN_EDITS = 2

_editors: dict[tuple[Dispatcher, int], "_Editor"] = {}
_pictures_held: LRUCache[tuple[Dispatcher, Board], int] = LRUCache(maxsize=1000)
"""A hash of the pictures that the last edit left on a board. Forgetting one costs an upload."""


def as_the_board(request: Request, invasion: Invasion) -> Reply:
    """Shows the board, as the message that strikes will update from now on."""
    dispatcher, server_id = dispatcher_of(request.interaction), request.actor.server_id

    async def adopt(message_id: int | None) -> None:
        if (channel_id := request.interaction.channel_id) and message_id:
            board = Board(channel_id, message_id)
            _pictures_held.pop((dispatcher, board), None)
            where = (server_id, invasion.id, board)
            if await request.workers.writes.run(posts.adopt, request.store, *where):
                update_boards(dispatcher, server_id)

    return replace(screens.board(invasion), then=adopt if invasion.is_open else None)


def update_boards(
    dispatcher: Dispatcher, server_id: int, change: discord.Interaction | None = None
) -> None:
    """Closes the server's stale boards soon. After a member's change, redraws the live one too."""
    if (dispatcher, server_id) not in _editors:
        _editors[dispatcher, server_id] = _Editor(dispatcher, server_id)
    editor = _editors[dispatcher, server_id]
    editor.is_wanted, editor.change = True, change or editor.change


def stop_editing(dispatcher: Dispatcher) -> None:
    """Cancels edits as the client closes. Sooner, discord.py might never recover from that."""
    for (owner, _), editor in _editors.items():
        if owner is dispatcher:
            editor.task.cancel()


class _Editor:
    """Edits one server's boards in rounds, each of the newest state, until none is wanted.

    No edit overtakes another, and a flurry of strikes costs few of the edits that Discord allows.
    """

    def __init__(self, dispatcher: Dispatcher, server_id: int) -> None:
        self._dispatcher = dispatcher
        self._server_id = server_id
        self.is_wanted = False
        self.change: discord.Interaction | None = None
        """The latest interaction whose change the live board does not show yet."""
        self.task = asyncio.create_task(self._run())

    async def _run(self) -> None:
        store, read = self._dispatcher.store, self._dispatcher.workers.reads.run
        try:
            while self.is_wanted and not self._dispatcher.is_closing:
                change, self.change, self.is_wanted = self.change, None, False
                edits = []
                with failures_logged("Reading a server's boards"):
                    edits = await read(posts.edits, store, self._server_id, with_live=bool(change))
                for edit in edits:
                    with failures_logged("A board's edit"):
                        await self._edit_or_forget(edit, change)
                await _pause()
        finally:
            del _editors[self._dispatcher, self._server_id]

    async def _edit_or_forget(self, edit: posts.Edit, change: discord.Interaction | None) -> None:
        write, store = self._dispatcher.workers.writes.run, self._dispatcher.store
        missing: list[str] = []
        try:
            if change and change.channel_id == edit.board.channel_id:
                access = channels.access_for(change)
            else:
                access = await channels.access_to(self._dispatcher.client, edit.board.channel_id)
            if not (missing := access.missing):
                await self._edit(edit, access)
                if not edit.is_live:
                    await write(posts.closed, store, self._server_id, edit.board)
                return
        except discord.HTTPException as error:
            if not channels.is_final(error):
                raise
        if await write(posts.forget, store, self._server_id, edit.board) and change:
            note = await self._dispatcher.finisher.finish(
                screens.lost_board(missing), self._server_id
            )
            await change.followup.send(**note.as_new_message(), ephemeral=True)

    async def _edit(self, edit: posts.Edit, access: Access) -> None:
        invasion = edit.invasion
        if invasion and invasion.is_open and not edit.is_live:
            reply = screens.moved(invasion)
        else:
            reply = screens.board(invasion)
        channel = self._dispatcher.client.get_partial_messageable(edit.board.channel_id)
        message = channel.get_partial_message(edit.board.message_id)

        async def send(finished: Reply) -> None:
            parts, pictures = finished.as_edit(), hash(tuple(finished.pictures))
            if _pictures_held.pop((self._dispatcher, edit.board), None) == pictures:
                del parts["attachments"]  # Discord then keeps those that the message has.
            await message.edit(**parts)
            _pictures_held[self._dispatcher, edit.board] = pictures

        await channels.deliver(self._dispatcher, self._server_id, reply, access, send)


async def _pause() -> None:
    """Waits as `asyncio.sleep` would, but in a `tasks.loop`, which simcord skips over.

    A plain sleep would slow each strike in the demo and the tests. The edits do not run inside the
    loop, because after a rate limit a loop makes up its missed rounds without pausing.
    """

    @tasks.loop(seconds=SECONDS_BETWEEN_EDITS, count=1)
    async def one_round() -> None:
        pass

    await one_round.start()


async def tend_invasions(dispatcher: Dispatcher) -> None:
    if due := await channels.tend_each(
        dispatcher, posts.servers_due, _post_if_due, "The daily invasion"
    ):
        dispatcher.background.start(_close_boards, partial(_close_boards, dispatcher, due))


async def _close_boards(dispatcher: Dispatcher, server_ids: list[int]) -> None:
    """Closes the servers' stale boards, whenever no post is waiting for Discord's rate."""
    for server_id in server_ids:
        while posting := dispatcher.background.posting:
            await asyncio.wait(posting)
        await dispatcher.background.pace(_MOST_REQUESTS_TO_CLOSE_A_BOARD)
        update_boards(dispatcher, server_id)


async def _post_if_due(dispatcher: Dispatcher, server_id: int) -> None:
    write, store = dispatcher.workers.writes.run, dispatcher.store
    settings = await write(posts.look, store, server_id, discord.utils.utcnow())
    if not (settings and (channel_id := settings.home_channel_id)):
        return
    await dispatcher.background.pace(channels.REQUESTS_A_POST)
    try:
        problem = await _post(dispatcher, server_id, channel_id, settings.role)
    except discord.HTTPException as error:
        problem = channels.problem_from(error)
    if problem:
        log.info("Server %d's daily invasion is turned off: %s", server_id, problem)
        await write(posts.turn_off, store, server_id, channel_id, problem, discord.utils.utcnow())


async def _post(
    dispatcher: Dispatcher, server_id: int, channel_id: int, role: int | None
) -> ChannelProblem | None:
    write, store = dispatcher.workers.writes.run, dispatcher.store
    # Checked first, so that no invasion begins that cannot be shown.
    if (access := await channels.access_to(dispatcher.client, channel_id)).missing:
        return ChannelProblem.FORBIDDEN
    seed = dispatcher.rng.getrandbits(63)
    if invasion := await write(posts.begin, store, server_id, discord.utils.utcnow(), seed):
        reply, nonce = screens.board(invasion), f"daily-{invasion.id}"
        if role and channels.may_ping(dispatcher.client.get_guild(server_id), role, channel_id):
            reply = replace(reply, ping_role=role)
        message_id = await channels.post(dispatcher, server_id, channel_id, reply, access, nonce)
        where = (server_id, invasion.id, Board(channel_id, message_id))
        await write(posts.posted, store, *where, discord.utils.utcnow())
    return None
