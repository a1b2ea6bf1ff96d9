"""A loopback stand-in for Discord's gateway and REST API, for driving the real bot process.

simcord runs one action at a time, inside the bot's process. This takes any number at once, and
outlives a bot that is killed.
"""

import asyncio
import base64
import itertools
import json
from dataclasses import dataclass, field
from time import perf_counter

from aiohttp import web

from tests.support import payloads
from tests.support.payloads import APPLICATION

TOKEN = base64.urlsafe_b64encode(str(APPLICATION).encode()).decode().rstrip("=") + ".made.up"
_DEFERRALS = (5, 6)


@dataclass
class Call:
    """One interaction, and what the bot has said to it."""

    payload: dict
    answered: asyncio.Future = field(default_factory=asyncio.Future)
    sent_at: float = 0
    acknowledged_at: float | None = None
    answered_at: float | None = None
    deferral: dict | None = None
    messages: list = field(default_factory=list)

    async def answer(self):
        """The first real reply, as JSON text."""
        await asyncio.wait_for(asyncio.shield(self.answered), 90)
        return json.dumps(self.answered.result(), ensure_ascii=False)

    def record(self, message):
        self.messages.append(message)
        # A line of bare text only stands in for a private answer that follows.
        if not self.answered.done() and (message.get("embeds") or "content" not in message):
            self.answered_at = perf_counter()
            self.answered.set_result(message)


class StandIn:
    def __init__(self):
        self.calls = {}
        self.sockets = []
        self.identified = []
        self.commands = []
        self.registrations = 0
        self.faults = []
        """(status, code) for each of the next replies to interactions."""
        self._files = []
        self._ids = itertools.count(payloads.FIRST_ID)
        self._connections = asyncio.Queue()

    async def __aenter__(self):
        app = web.Application(client_max_size=2**25)
        commands = "/applications/{application}/commands"
        app.add_routes(
            [
                web.get("/gateway", self._gateway),
                web.get("/users/@me", self._who_am_i),
                web.get("/oauth2/applications/@me", self._application),
                web.get(commands, self._get_commands),
                web.put(commands, self._put_commands),
                web.get("/files/{number}", self._file),
                web.post("/interactions/{id}/{token}/callback", self._callback),
                web.post("/webhooks/{application}/{token}", self._later_message),
                web.patch(
                    "/webhooks/{application}/{token}/messages/@original", self._later_message
                ),
            ]
        )
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.address = f"127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def next_connection(self):
        return await asyncio.wait_for(self._connections.get(), 60)

    async def command(self, name, /, *, user=1, server=1, to=None, **options):
        """Bytes as an option's value are an attached file, and `opponent` is a member's id."""
        for option, value in options.items():
            if isinstance(value, bytes):
                url = f"http://{self.address}/files/{len(self._files)}"
                self._files.append(value)
                options[option] = payloads.attachment(url, len(value))
        return await self._send(payloads.command(next(self._ids), server, user, name, options), to)

    async def click(self, custom_id, *, user=1, server=1, to=None):
        return await self._send(payloads.click(next(self._ids), server, user, custom_id), to)

    async def deliver(self, call, socket):
        await socket.send_json({"op": 0, "s": 2, "t": "INTERACTION_CREATE", "d": call.payload})

    async def _send(self, payload, sockets):
        call = self.calls[payload["token"]] = Call(payload, sent_at=perf_counter())
        for socket in sockets or self.sockets[-1:]:
            await self.deliver(call, socket)
        return call

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 45_000}})
        async for frame in socket:
            message = frame.json()
            if message["op"] == 1:
                await socket.send_json({"op": 11})
            elif message["op"] in (2, 6):
                event, data = "RESUMED", {}
                if message["op"] == 2:
                    self.identified.append(message["d"])
                    event, data = "READY", payloads.ready(self.address, message["d"].get("shard"))
                await socket.send_json({"op": 0, "s": 1, "t": event, "d": data})
                socket.transport = request.transport
                self.sockets.append(socket)
                self._connections.put_nowait(socket)
        return socket

    async def _who_am_i(self, request):
        is_known = request.headers["Authorization"] == f"Bot {TOKEN}"
        return _json(payloads.user(APPLICATION)) if is_known else _error(401, 0)

    async def _application(self, _):
        return _json(payloads.application())

    async def _get_commands(self, _):
        return _json(self.commands)

    async def _put_commands(self, request):
        self.registrations += 1
        self.commands = [payloads.as_registered(command) for command in await request.json()]
        return _json(self.commands)

    async def _file(self, request):
        return web.Response(body=self._files[int(request.match_info["number"])])

    async def _callback(self, request):
        call, body = self.calls[request.match_info["token"]], await _body(request)
        if self.faults:
            return _error(*self.faults.pop(0))
        if call.acknowledged_at:
            return _error(400, 40060)
        call.acknowledged_at = perf_counter()
        if body["type"] in _DEFERRALS:
            call.deferral = body
        else:
            call.record(body["data"])
        return _json({"interaction": {"id": call.payload["id"], "type": call.payload["type"]}})

    async def _later_message(self, request):
        call, body = self.calls[request.match_info["token"]], await _body(request)
        if not call.acknowledged_at:
            return _error(404, 10015)
        call.record(body)
        return _json(payloads.message(next(self._ids)))


async def _body(request):
    if request.content_type == "application/json":
        return await request.json()
    async for part in await request.multipart():
        if part.name == "payload_json":
            body = json.loads(await part.read())
    return body


def _json(data, status=200):
    # discord.py takes a body as JSON only without a charset, and retries a 429 only with a Via.
    headers = {"Content-Type": "application/json", "Via": "1.1 stand-in"}
    return web.Response(body=json.dumps(data).encode(), status=status, headers=headers)


def _error(status, code):
    return _json({"code": code, "message": "A staged fault", "retry_after": 0.05}, status)
