"""Channels and their messages, with Discord's rules for what the bot may do there."""

import json
from dataclasses import dataclass, field
from time import perf_counter
from weakref import WeakValueDictionary

from aiohttp import web
from discord import Permissions

from tests.support.stand_in import payloads
from tests.support.stand_in.wire import error, ok, read_body

_UNKNOWN_CHANNEL = 404, 10003
_UNKNOWN_MESSAGE = 404, 10008
_MISSING_ACCESS = 403, 50001
_MISSING_PERMISSIONS = 403, 50013


@dataclass(eq=False)
class Channel:
    id: int
    server: int
    is_thread: bool = False
    is_private: bool = False
    """A private thread to which the bot has not been added."""
    denied: set = field(default_factory=set)
    """The permissions that the bot lacks here, by discord.py's names for them."""
    is_deleted: bool = False
    posts: list = field(default_factory=list)
    """The messages that the bot posted here by itself, and not as replies."""

    def allows(self, permission):
        """Each of these permissions is void without the ones before it."""
        to_send = "send_messages_in_threads" if self.is_thread else "send_messages"
        needed = {"view_channel", permission}
        if permission in ("send", "embed_links", "attach_files"):
            needed.add(to_send)
        return not needed & self.denied

    @property
    def permissions(self):
        if not self.denied:
            return payloads.GRANTED
        granted = (name for name, is_set in payloads.GRANTED if is_set and self.allows(name))
        return Permissions(**dict.fromkeys(granted, True))


@dataclass(eq=False)
class Message:
    """A message as members see it now."""

    id: int
    channel: Channel
    body: dict
    files: dict = field(default_factory=dict)
    is_loading: bool = False
    is_deleted: bool = False
    posted_at: float = field(default_factory=perf_counter)
    edited_at: list = field(default_factory=list)

    @property
    def is_private(self):
        return bool(self.body.get("flags", 0) & payloads.EPHEMERAL)

    @property
    def text(self):
        return json.dumps(self.body, ensure_ascii=False)

    @property
    def controls(self):
        return [part for row in self.body.get("components") or [] for part in row["components"]]

    def edit(self, body, files):
        """No edit changes who sees a message."""
        self.body = self.body | body | {"flags": self.body.get("flags", 0)}
        if "attachments" in body:
            self.files = files
        self.is_loading = False
        self.edited_at.append(perf_counter())


class Channels:
    def __init__(self, ids):
        self.by_id = {}
        self.messages = WeakValueDictionary()
        """By id. Each lasts as long as its call or its channel, so a benchmark can forget it."""
        self._ids = ids
        self.by_nonce = {}

    def routes(self):
        return [
            web.post("/channels/{channel}/messages", self._post),
            web.patch("/channels/{channel}/messages/{message}", self._edit),
        ]

    def get(self, id, server):
        if id not in self.by_id:
            self.by_id[id] = Channel(id, server)
        return self.by_id[id]

    def add_message(self, channel, body, files, *, is_loading=False):
        message = Message(next(self._ids), channel, body, files, is_loading)
        self.messages[message.id] = message
        return message

    async def _post(self, request):
        channel = self.by_id.get(int(request.match_info["channel"]))
        body, files = await read_body(request)
        if fault := _fault_in(channel, files, "send"):
            return error(*fault)
        nonce = body.get("nonce")
        if not (body.get("enforce_nonce") and nonce in self.by_nonce):
            self.by_nonce[nonce] = self.add_message(channel, _permitted(channel, body), files)
            channel.posts.append(self.by_nonce[nonce])
        return ok(payloads.message(self.by_nonce[nonce]))

    async def _edit(self, request):
        channel = self.by_id.get(int(request.match_info["channel"]))
        body, files = await read_body(request)
        if fault := _fault_in(channel, files, "view_channel"):
            return error(*fault)
        message = self.messages.get(int(request.match_info["message"]))
        if not message or message.is_deleted or message.is_private or message.channel != channel:
            return error(*_UNKNOWN_MESSAGE)
        message.edit(_permitted(channel, body), files)
        return ok(payloads.message(message))


def _fault_in(channel, files, needed):
    if not channel or channel.is_deleted:
        return _UNKNOWN_CHANNEL
    if channel.is_private or not channel.allows("view_channel"):
        return _MISSING_ACCESS
    if not channel.allows("attach_files" if files else needed):
        return _MISSING_PERMISSIONS
    return None


def _permitted(channel, body):
    """Without Embed Links, Discord drops the embed and says nothing."""
    return body if channel.allows("embed_links") else body | {"embeds": []}
