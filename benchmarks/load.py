"""Members' commands, and the driving of a bot process with them."""

import asyncio
import os
import re
from collections import deque
from pathlib import Path
from random import Random
from statistics import quantiles
from time import perf_counter
from typing import NamedTuple

from kaijudex import find_continents, read_pokedata
from kaijudex.rules.monster import BASE_DAMAGE
from kaijudex.rules.settings import MAX_CATCHES
from tests.support.data import BEATEN, ROOT

IN_FLIGHT = 32
SERVERS, MEMBERS_EACH = 50, 20
MIX = {
    "monster learn": 14,
    "catch": 4,
    "battle": 4,
    "invasion": 10,
    "autocomplete": 20,
    "pokedex continent": 17,
    "pokedex pokemon": 7,
    "monster show": 10,
    "history list": 7,
    "leaderboard": 7,
}
_BUNDLED = read_pokedata(ROOT / "data/pokedex.txt")
_SPECIES, CONTINENTS = list(_BUNDLED), find_continents(_BUNDLED)


class Step(NamedTuple):
    """One interaction: the stand-in's method for it, and that method's arguments."""

    method: str
    arguments: tuple
    options: dict
    then: object = None
    """Is given the answered call."""


def command(name, /, **options):
    return Step("command", (name,), options)


class Invasions:
    """In each server, members take turns to defend, send and strike until the line has fallen."""

    def __init__(self):
        self._next = deque(self._start(server) for server in range(1, SERVERS + 1))

    def step(self):
        return self._next.popleft()

    def _start(self, server):
        def started(call):
            self._press(call.original, call.original, server, user=1)

        return command("invasion start", server=server, size=10)._replace(then=started)

    def _press(self, message, board, server, user):
        def pressed(call):
            self._press(call.original, board, server, user)

        for action in ("invasion.strike", "invasion.send", "invasion.defend"):
            for control in message.controls:
                if control["custom_id"].startswith(action) and not control.get("disabled"):
                    options = {"on": message, "user": user}
                    self._next.append(Step("click", (control["custom_id"],), options, pressed))
                    return
        if "were beaten" in message.text or message is board:
            self._next.append(self._start(server))
        else:
            self._press(board, board, server, user + 1)


def mixed_commands():
    rng, invasions = Random(1), Invasions()
    for server in range(1, SERVERS + 1):  # Or nearly every catch would be a refusal.
        yield command("manage settings", server=server, catches=MAX_CATCHES)
    while True:
        (name,) = rng.choices(list(MIX), MIX.values())
        who = {"server": rng.randint(1, SERVERS), "user": rng.randint(1, MEMBERS_EACH)}
        options = {
            "monster learn": {"attack": rng.choice(list(BASE_DAMAGE))},
            "catch": {"continent": rng.choice(CONTINENTS)},
            "battle": {"file": BEATEN},
            "pokedex continent": {"name": rng.choice(CONTINENTS)},
            "pokedex pokemon": {"name": rng.choice(_SPECIES)},
        }.get(name, {})
        if name == "invasion":
            yield invasions.step()
        elif name == "autocomplete":
            yield _typing(rng, who)
        else:
            yield command(name, **who, **options)


def _typing(rng, who):
    name, option, words = rng.choice(
        [
            ("pokedex pokemon", "name", _SPECIES),
            ("catch", "continent", CONTINENTS),
            ("monster learn", "attack", list(BASE_DAMAGE)),
            ("monster show", "monster", ["Minilla"]),
        ]
    )
    typed = rng.choice(words)[: rng.randint(0, 4)]
    return Step("autocomplete", (name, option), {**who, option: typed})


def first_lessons(users):
    for user in users:
        yield command("monster learn", user=user, server=1 + user % SERVERS, attack="slash")


async def take(discord, bot, step):
    return await getattr(discord, step.method)(*step.arguments, to=[bot.socket], **step.options)


class Run(NamedTuple):
    rate: float
    """Interactions a second."""
    waits: list
    cpu: float
    """The bot's CPU seconds for each."""

    @property
    def p99(self):
        return quantiles(self.waits, n=100)[98]


async def drive(discord, bot, steps, in_flight=IN_FLIGHT, pause=0, on_answer=None):
    async def member():
        for step in steps:
            call = await take(discord, bot, step)
            async with asyncio.timeout(60):
                await call.answered
            assert "Reference" not in str(call.messages), call.messages
            waits.append(call.answered_at - call.sent_at)
            for tell in filter(None, (on_answer, step.then)):
                tell(call)
            await asyncio.sleep(pause)

    waits, used, started = [], cpu_seconds(bot), perf_counter()
    await asyncio.gather(*(member() for _ in range(in_flight)))
    rate = len(waits) / (perf_counter() - started)
    discord.calls = {
        token: call for token, call in discord.calls.items() if not call.answered.done()
    }
    return Run(rate, waits, (cpu_seconds(bot) - used) / len(waits))


def cpu_seconds(bot):
    user, system = (
        Path(f"/proc/{bot.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    )
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def resident_bytes(bot):
    status = Path(f"/proc/{bot.process.pid}/status").read_text()
    return 1024 * int(re.search(r"VmRSS:\s*(\d+)", status)[1])
