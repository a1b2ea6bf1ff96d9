"""Requests and responses as they go over HTTP, and the faults that a test stages in them."""

import json
from dataclasses import dataclass
from inspect import isawaitable
from time import perf_counter
from typing import NamedTuple

from aiohttp import web

from tests.support.payload_rules import PayloadRules

RULES = web.AppKey("rules", PayloadRules)
_INVALID_FORM_BODY = 400, 50035


class _Refused(Exception):
    pass


async def read_body(request):
    """The JSON, and the attached files by name. A body that breaks a rule ends the request."""
    body, files = await _parse_body(request)
    if request.app[RULES].check(request.path, body):
        raise _Refused
    return body, files


async def _parse_body(request):
    if request.content_type == "application/json":
        return await request.json(), {}
    files = {}
    async for part in await request.multipart():
        if part.name == "payload_json":
            body = json.loads(await part.read())
        else:
            files[part.filename] = bytes(await part.read())
    return body, files


def ok(data, status=200):
    # discord.py takes a body as JSON only without a charset, and retries a 429 only with a Via.
    headers = {"Content-Type": "application/json", "Via": "1.1 stand-in"}
    return web.Response(body=json.dumps(data).encode(), status=status, headers=headers)


def error(status, code, retry_after=0.05, is_global=False):
    fault = {"code": code, "message": "A staged fault"}
    return ok({**fault, "retry_after": retry_after, "global": is_global}, status)


class Seen(NamedTuple):
    """A request that was not an answer to an interaction."""

    method: str
    path: str
    status: int
    at: float


@dataclass
class _Fault:
    method: str
    path_part: str
    respond: object
    times: int


class Traffic:
    """Records the bot's requests, and answers some with faults."""

    def __init__(self):
        self.requests = []
        self._staged = []

    def stage(self, route, respond, times):
        self._staged.append(_Fault(*route.split(), respond, times))

    @web.middleware
    async def middleware(self, request, handler):
        fault = self._staged and self._fault_for(request)
        try:
            response = fault.respond() if fault else await handler(request)
            if isawaitable(response):
                response = await response
        except _Refused:
            response = error(*_INVALID_FORM_BODY)
        except ConnectionError:  # The bot was killed in the middle of its request.
            return web.Response(status=400)
        if "token" not in request.match_info:
            seen = Seen(request.method, request.path, response.status, perf_counter())
            self.requests.append(seen)
        return response

    def _fault_for(self, request):
        for fault in self._staged:
            if fault.times and request.method == fault.method and fault.path_part in request.path:
                fault.times -= 1
                return fault
        return None
