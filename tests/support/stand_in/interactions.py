"""Interactions, and Discord's rules for answering them."""

import asyncio
import json
from dataclasses import dataclass, field
from time import perf_counter

from aiohttp import web

from tests.support.stand_in import payloads
from tests.support.stand_in.channels import Channel, Message
from tests.support.stand_in.wire import error, ok, read_body

_REPLY, _THINKING, _EDIT_LATER, _EDIT = 4, 5, 6, 7
_UNKNOWN_MESSAGE = 404, 10008
_UNKNOWN_WEBHOOK = 404, 10015
_UNKNOWN_INTERACTION = 404, 10062
_ALREADY_ACKNOWLEDGED = 400, 40060


@dataclass
class Call:
    """One interaction, and what the bot has said to it."""

    payload: dict
    channel: Channel
    clicked: Message | None = None
    answered: asyncio.Future = field(default_factory=asyncio.Future)
    sent_at: float = field(default_factory=perf_counter)
    acknowledged_at: float | None = None
    answered_at: float | None = None
    deferral: dict | None = None
    messages: list = field(default_factory=list)
    """The JSON of each reply, edit and follow-up, as the bot sent it."""
    original: Message | None = None
    """The first reply or its placeholder, or the clicked message if the bot edits that."""
    follow_ups: list = field(default_factory=list)

    @property
    def shown(self):
        """The messages that this interaction has left in the channel."""
        messages = (self.original, *self.follow_ups)
        return [message for message in messages if message and not message.is_deleted]

    async def answer(self):
        """The first real reply, as JSON text. It may be a form, or autocomplete's choices."""
        async with asyncio.timeout(90):
            await asyncio.shield(self.answered)
        return json.dumps(self.answered.result(), ensure_ascii=False)

    def record(self, body, *, is_answer=True):
        self.messages.append(body)
        if is_answer and not self.answered.done():
            self.answered_at = perf_counter()
            self.answered.set_result(body)


class Replies:
    """The routes by which the bot answers the stand-in's calls."""

    def __init__(self, stand_in, channels):
        self._stand_in = stand_in
        self._channels = channels

    def routes(self):
        original = "/webhooks/{application}/{token}/messages/@original"
        return [
            web.post("/interactions/{id}/{token}/callback", self._callback),
            web.post("/webhooks/{application}/{token}", self._follow_up),
            web.patch(original, self._edit_original),
            web.delete(original, self._delete_original),
        ]

    def _call(self, request):
        return self._stand_in.calls[request.match_info["token"]]

    async def _callback(self, request):
        call, (body, files) = self._call(request), await read_body(request)
        if self._stand_in.faults:
            return error(*self._stand_in.faults.pop(0))
        if call.acknowledged_at:
            return error(*_ALREADY_ACKNOWLEDGED)
        if perf_counter() - call.sent_at > self._stand_in.deadline:
            return error(*_UNKNOWN_INTERACTION)
        call.acknowledged_at = perf_counter()
        kind, data = body["type"], body.get("data", {})
        if kind in (_REPLY, _THINKING):
            call.original = self._channels.add_message(
                call.channel, data, files, is_loading=kind == _THINKING
            )
        elif kind in (_EDIT, _EDIT_LATER):
            call.original = call.clicked
        if kind == _EDIT:
            call.original.edit(data, files)
        if kind in (_THINKING, _EDIT_LATER):
            call.deferral = body
        else:
            call.record(data)
        return ok(payloads.callback_response(call.payload, call.original))

    async def _follow_up(self, request):
        call, (body, files) = self._call(request), await read_body(request)
        if not call.acknowledged_at:
            return error(*_UNKNOWN_WEBHOOK)
        message = call.original
        if message and message.is_loading and not message.is_deleted:
            message.edit(body, files)  # It takes the placeholder's place, and its visibility.
        else:
            message = self._channels.add_message(call.channel, body, files)
            call.follow_ups.append(message)
        call.record(body)
        return ok(payloads.message(message))

    async def _edit_original(self, request):
        call, (body, files) = self._call(request), await read_body(request)
        if fault := _fault_in_original(call):
            return error(*fault)
        call.original.edit(body, files)
        # A line of bare text only stands in for a private answer that follows.
        call.record(body, is_answer=bool(body.get("embeds")))
        return ok(payloads.message(call.original))

    async def _delete_original(self, request):
        call = self._call(request)
        if fault := _fault_in_original(call):
            return error(*fault)
        call.original.is_deleted = True
        return web.Response(status=204)


def _fault_in_original(call):
    if not call.acknowledged_at:
        return _UNKNOWN_WEBHOOK
    return _UNKNOWN_MESSAGE if not call.original or call.original.is_deleted else None
