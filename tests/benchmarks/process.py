"""The real process on the loopback stand-in. Memory is read from /proc, so this needs Linux."""

import asyncio
import re
from itertools import count, islice
from pathlib import Path
from random import Random
from statistics import quantiles
from time import perf_counter

from kaijudex.rules.monster import BASE_DAMAGE
from tests.benchmarks.measuring import Row, as_size, as_time, ratios, side_by_side
from tests.benchmarks.workloads import battle_file
from tests.support.data import BEATEN, all_rows
from tests.support.host import hosting
from tests.support.programs import python

IN_FLIGHT = 32
RUNS = 5
CONSTANT = "A bot that replies with a constant"
MIX = {
    "monster learn": 20,
    "catch": 5,
    "battle": 5,
    "pokedex continent": 25,
    "pokedex pokemon": 10,
    "monster show": 15,
    "history list": 10,
    "leaderboard": 10,
}


def mixed_commands():
    """From 20 members in each of 50 servers."""
    rng = Random(1)
    while True:
        (name,) = rng.choices(list(MIX), MIX.values())
        options = {
            "monster learn": {"attack": rng.choice(list(BASE_DAMAGE))},
            "catch": {"continent": "Asia"},
            "battle": {"file": BEATEN},
            "pokedex continent": {"name": "Asia"},
            "pokedex pokemon": {"name": "pikachu"},
        }.get(name, {})
        yield name, {"server": rng.randint(1, 50), "user": rng.randint(1, 20), **options}


def first_lessons(users):
    return (
        ("monster learn", {"user": user, "server": 1 + user % 50, "attack": "slash"})
        for user in users
    )


async def drive(discord, bot, commands, in_flight=IN_FLIGHT, pause=0):
    """Returns commands a second, and how long each took."""

    async def member():
        for name, options in commands:
            call = await discord.command(name, to=[bot.socket], **options)
            await call.answered
            assert "Reference" not in str(call.messages), call.messages
            waits.append(call.answered_at - call.sent_at)
            await asyncio.sleep(pause)

    waits, started = [], perf_counter()
    await asyncio.gather(*(member() for _ in range(in_flight)))
    rate = len(waits) / (perf_counter() - started)
    discord.calls = {
        token: call for token, call in discord.calls.items() if not call.answered.done()
    }
    return rate, waits


def resident_bytes(bot):
    return 1024 * int(
        re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{bot.process.pid}/status").read_text())[1]
    )


async def throughput(host, url):
    discord = host.discord
    ours = await host.start(url)
    constant = await host.start(url, program=("tests.benchmarks.constant_bot",))
    await asyncio.sleep(3)
    at_rest = ratios([(resident_bytes(ours), resident_bytes(constant))], as_size)
    yield Row("Resident memory at rest", CONSTANT, *at_rest, at_most=2)

    mixed = mixed_commands()
    await drive(discord, ours, islice(mixed, 10_000))
    early = resident_bytes(ours)
    await drive(discord, ours, islice(mixed, 90_000))
    growth = ratios([(resident_bytes(ours), early)], as_size)
    yield Row("Resident memory after 100,000 commands", "After 10,000", *growth, at_most=1.2)

    for work, commands, least in (
        ("Mixed commands a second", mixed, 1 / 3),
        ("New members' first `learn` a second", first_lessons(count(1000)), 1 / 5),
    ):
        pairs = [
            [(await drive(discord, bot, islice(commands, 3000)))[0] for bot in (ours, constant)]
            for _ in range(RUNS)
        ]
        yield Row(work, CONSTANT, *ratios(pairs, "{:,.0f}".format), at_least=least)


async def responsiveness(host, url):
    discord, bot, mixed = host.discord, await host.start(url), mixed_commands()
    file, users = battle_file(1_000_000), count(1000)

    async def p99():
        _, waits = await drive(discord, bot, islice(mixed, 1000), in_flight=1, pause=0.002)
        return quantiles(waits, n=100)[98]

    async def battle_until(small_commands):
        while not small_commands.done():
            call = await discord.command("battle", file=file, user=next(users), server=next(users))
            assert "1,000,000 arrivals" in await call.answer()

    pairs = []
    for _ in range(RUNS):
        alone, beside = await p99(), asyncio.create_task(p99())
        await battle_until(beside)
        pairs.append((beside.result(), alone))
    work = "p99 of small commands beside million-name battles"
    yield Row(work, "Without them", *ratios(pairs, as_time), at_most=5)


async def burst(host, url):
    discord, slowest = host.discord, []
    await host.start(url)
    for run in range(RUNS):
        lessons = first_lessons(range(1000 * run + 1, 1000 * run + 1001))
        calls = [await discord.command(name, **options) for name, options in lessons]
        assert all(["learned Slash" in await call.answer() for call in calls])
        slowest.append(max(call.acknowledged_at for call in calls) - calls[0].sent_at)
    assert len(all_rows(url)["monsters"]) == 1000 * RUNS
    work = "Burst of 1,000 `learn`: the last acknowledgement"
    yield Row(work, "Discord's deadline", slowest, "All answered and stored", at_most=3, unit=" s")


def start_up(url):
    def run(*arguments):
        assert python(*arguments, url=url).code == 0

    timing = side_by_side(
        lambda: run("-m", "kaijudex", "pokedex", "continent", "Asia"),
        lambda: run("-c", "import sqlalchemy.orm"),
    )
    return Row(
        "`kaijudex pokedex continent Asia`", "Importing `sqlalchemy.orm`", *timing, at_most=2
    )


def measure(folder):
    async def rows_of(scenario):
        async with hosting() as host:
            return [row async for row in scenario(host, url)]

    for scenario in (throughput, responsiveness, burst):
        url = f"sqlite:///{folder}/{scenario.__name__}.sqlite3"
        python("-m", "kaijudex", "db", "upgrade", url=url)
        yield from asyncio.run(rows_of(scenario))
    yield start_up(url)
