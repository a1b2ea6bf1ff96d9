"""The stand-in itself: what a test does as a member, the gateway, and the bot's own account."""

import asyncio
import base64
import itertools
import math
from functools import partial

from aiohttp import web

from tests.support.payload_rules import PayloadRules
from tests.support.stand_in import payloads
from tests.support.stand_in.channels import Channels
from tests.support.stand_in.interactions import Call, Replies
from tests.support.stand_in.payloads import APPLICATION, Upload, User
from tests.support.stand_in.wire import RULES, Traffic, error, ok

TOKEN = base64.urlsafe_b64encode(str(APPLICATION).encode()).decode().rstrip("=") + ".made.up"
_COMMAND, _CLICK, _AUTOCOMPLETE, _SUBMISSION = 2, 3, 4, 5
_UNKNOWN_MEMBER = 404, 10007
_FIRST_CHANNEL = 77


class StandIn:
    """Every action takes `user`, `server`, `is_manager`, `where` (a channel) and `to` (sockets)."""

    def __init__(self, port=0):
        self.calls = {}
        self.locales = {}
        """The language of each user's Discord, if it is not English."""
        self.sockets = []
        self.identified = []
        self.commands = []
        self.registrations = 0
        self.faults = []
        """(status, code) for each of the next first replies to interactions."""
        self.deadline = math.inf
        """The seconds within which an interaction must be acknowledged. Discord's are 3."""
        self.servers = {}
        """The bot's permissions in each server that it is told of when it connects."""
        self.joined_at = {}
        """By server, when the bot was invited, in ISO format. The default is long ago."""
        self.nicknames = {}
        """By user, for member fetches. None is someone who has left."""
        self.is_public = False
        self.rules = PayloadRules()
        self._port = port
        self._uploads = []
        self._ids = itertools.count(payloads.FIRST_ID)
        self._channels = Channels(self._ids)
        self._traffic = Traffic()
        self._connections = asyncio.Queue()
        self.messages = self._channels.messages
        self.posts_by_nonce = self._channels.by_nonce
        self.requests = self._traffic.requests

    async def __aenter__(self):
        app = web.Application(client_max_size=2**25, middlewares=[self._traffic.middleware])
        app[RULES] = self.rules
        commands = "/applications/{application}/commands"
        app.add_routes(
            [
                *Replies(self, self._channels).routes(),
                *self._channels.routes(),
                web.get("/gateway", self._gateway),
                web.get("/users/@me", self._who_am_i),
                web.get("/users/@me/guilds", self._servers),
                web.get("/oauth2/applications/@me", self._application),
                web.get("/guilds/{server}/members/{user}", self._member),
                web.get(commands, self._get_commands),
                web.put(commands, self._put_commands),
                web.get("/files/{number}", self._file),
            ]
        )
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self._port, backlog=1024).start()
        self.address = f"127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def next_connection(self):
        return await asyncio.wait_for(self._connections.get(), 60)

    def channel(self, server=1, id=None):
        """Without an id, the server's usual channel. Server 0 stands for direct messages."""
        return self._channels.get(id or _FIRST_CHANNEL + server - 1, server)

    def fail(self, route, status, code=0, *, times=1):
        """A route is a method and any part of a path, such as `PATCH /channels/`."""
        self.respond(route, partial(error, status, code), times=times)

    def rate_limit(self, route, seconds, *, is_global=False, times=1):
        self.respond(route, partial(error, 429, 0, seconds, is_global), times=times)

    def hang(self, route, *, times=1):
        """The request is never answered."""
        self.respond(route, asyncio.Future, times=times)

    def respond(self, route, make_response, *, times=1):
        self._traffic.stage(route, make_response, times)

    async def command(self, name, /, **given):
        """An option's value is plain, or bytes, an `Upload`, a `User` or a `Channel`."""
        who, options = _split(given)
        return await self._send(_COMMAND, payloads.command(name, options, self._url_of), **who)

    async def autocomplete(self, name, focused, /, **given):
        who, options = _split(given)
        data = payloads.command(name, options, self._url_of, focused)
        return await self._send(_AUTOCOMPLETE, data, **who)

    async def click(self, custom_id, values=None, *, on=None, **who):
        """With values, this is a choice from a menu. `on` is the message that holds the control."""
        on = on or self._channels.add_message(self._channel_for(**who), {}, {})
        return await self._send(_CLICK, payloads.click(custom_id, values), on, **who)

    async def submit(self, custom_id, fields, *, on=None, **who):
        """`on` is the message whose button opened the form, if one did."""
        return await self._send(_SUBMISSION, payloads.submission(custom_id, fields), on, **who)

    async def deliver(self, call, socket):
        await _dispatch(socket, "INTERACTION_CREATE", call.payload)

    def _channel_for(self, where=None, server=1, **_):
        return where or self.channel(server)

    async def _send(self, kind, data, on=None, *, user=1, is_manager=True, to=None, **place):
        where = on.channel if on else self._channel_for(**place)
        payload = payloads.interaction(next(self._ids), kind, data, where, user, is_manager)
        payload["locale"] = self.locales.get(user, "en-US")
        if on:
            payload["message"] = payloads.message(on)
        call = self.calls[payload["token"]] = Call(payload, where, on)
        for socket in to or self.sockets[-1:]:
            await self.deliver(call, socket)
        return call

    def _url_of(self, upload):
        self._uploads.append(upload)
        return f"http://{self.address}/files/{len(self._uploads) - 1}"

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 45_000}})
        async for frame in socket:
            message = frame.json()
            if message["op"] == 1:
                await socket.send_json({"op": 11})
            elif message["op"] in (2, 6):
                if message["op"] == 2:
                    await self._greet(socket, message["d"])
                else:
                    await _dispatch(socket, "RESUMED", {})
                socket.transport = request.transport
                self.sockets.append(socket)
                self._connections.put_nowait(socket)
        return socket

    async def _greet(self, socket, identity):
        self.identified.append(identity)
        shard = number, count = identity.get("shard") or [0, 1]
        servers = [id for id in self.servers if (id >> 22) % count == number]
        await _dispatch(socket, "READY", payloads.ready(self.address, shard, servers))
        for id in servers:
            self.channel(id)
            channels = [each for each in self._channels.by_id.values() if each.server == id]
            server = payloads.whole_server(id, self.servers[id], channels, self.joined_at.get(id))
            await _dispatch(socket, "GUILD_CREATE", server)

    async def _who_am_i(self, request):
        is_known = request.headers["Authorization"] == f"Bot {TOKEN}"
        return ok(payloads.user(APPLICATION, is_bot=True)) if is_known else error(401, 0)

    async def _servers(self, request):
        after, limit = int(request.query.get("after", 0)), int(request.query["limit"])
        ids = [id for id in sorted(self.servers) if id > after][:limit]
        return ok([payloads.server_in_a_list(id, self.servers[id]) for id in ids])

    async def _application(self, _):
        return ok(payloads.application(is_public=self.is_public))

    async def _member(self, request):
        id = int(request.match_info["user"])
        nickname = self.nicknames.get(id, "")
        return error(*_UNKNOWN_MEMBER) if nickname is None else ok(payloads.member(id, nickname))

    async def _get_commands(self, request):
        if request.query.get("with_localizations") == "true":
            return ok(self.commands)
        return ok([command | {"description_localizations": None} for command in self.commands])

    async def _put_commands(self, request):
        self.registrations += 1
        ids = {command["name"]: command["id"] for command in self.commands}
        self.commands = [
            payloads.as_registered(command, ids.get(command["name"]) or next(self._ids))
            for command in await request.json()
        ]
        return ok(self.commands)

    async def _file(self, request):
        upload = self._uploads[int(request.match_info["number"])]
        await asyncio.sleep(upload.seconds)
        return web.Response(body=upload.data)


def _split(given):
    """Who acts and where, and then the command's options."""
    who = {
        key: given.pop(key) for key in {"user", "server", "is_manager", "where", "to"} & {*given}
    }
    if isinstance(given.get("opponent"), int):
        given["opponent"] = User(given["opponent"])
    return who, {name: Upload(v) if isinstance(v, bytes) else v for name, v in given.items()}


async def _dispatch(socket, event, data):
    await socket.send_json({"op": 0, "s": 1, "t": event, "d": data})
