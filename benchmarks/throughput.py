"""The real process on the loopback stand-in. Memory is read from /proc, so this needs Linux."""

import asyncio
import os
import pickle
import sys
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path

from benchmarks.load import IN_FLIGHT, drive, first_lessons, mixed_commands, resident_bytes
from benchmarks.measuring import Row, as_size, as_time, ratios
from benchmarks.replaying_bot import kind_of
from tests.support.host import hosting
from tests.support.postgres import Cluster, find_programs
from tests.support.programs import python

RUNS = 5
RUN_LENGTH = 1500
CONSTANT = "A bot that replies with a constant"
REPLAYING = "A bot that sends the same replies from memory"


async def start_replaying(host, ours, steps, file):
    """Record the real bot's answers to these steps, and start a bot that repeats them."""
    recording = {}

    def record(call):
        kind = kind_of(call.payload["type"], call.payload["data"])
        files = call.original.files if call.original else {}
        recording.setdefault(kind, []).append((call.answered.result(), files))

    await drive(host.discord, ours, steps, on_answer=record)
    file.write_bytes(pickle.dumps(recording))
    return await host.start("", program=("benchmarks.replaying_bot",), RECORDING=file)


async def in_turns(discord, ours, others, steps):
    """For each other bot, our runs paired with its own. All are sent the same interactions."""
    turns = []
    for _ in range(RUNS):
        taken = []
        noted = (taken.append(step._replace(then=None)) or step for step in steps)
        run = await drive(discord, ours, islice(noted, RUN_LENGTH))
        turns.append([(run, await drive(discord, bot, iter(taken))) for bot in others])
    return list(zip(*turns, strict=True))


def rates(runs):
    return ratios([(ours.rate, theirs.rate) for ours, theirs in runs], "{:,.0f}".format)


def p99_row(runs):
    p99s = ratios([(ours.p99, theirs.p99) for ours, theirs in runs], as_time)
    return Row(f"Their p99, with {IN_FLIGHT} in flight", REPLAYING, *p99s)


@contextmanager
def on_one_core(bot):
    """As `taskset` would have it. Its threads then never hand Python's lock between cores."""

    def allow(cores):
        for thread in Path(f"/proc/{bot.process.pid}/task").iterdir():
            os.sched_setaffinity(int(thread.name), cores)

    cores = os.sched_getaffinity(0)
    allow({min(cores)})
    yield
    allow(cores)


async def on_sqlite(host, folder):
    discord, mixed = host.discord, mixed_commands()
    url = f"sqlite:///{folder}/throughput.sqlite3"
    python("-m", "kaijudex", "pokedex", "world", url=url)  # So that the bot finds it set up.
    ours = await host.start(url)
    constant = await host.start("", program=("benchmarks.constant_bot",))
    await asyncio.sleep(3)
    at_rest = ratios([(resident_bytes(ours), resident_bytes(constant))], as_size)
    yield Row("Resident memory at rest", CONSTANT, *at_rest)

    replaying = await start_replaying(host, ours, islice(mixed, 10_000), folder / "mixed")
    early = resident_bytes(ours)
    same, bare = await in_turns(discord, ours, [replaying, constant], mixed)
    yield Row("Mixed commands a second", REPLAYING, *rates(same))
    yield Row("The same", CONSTANT, *rates(bare))
    yield p99_row(same)
    with on_one_core(ours):
        (same,) = await in_turns(discord, ours, [replaying], mixed)
    yield Row("Mixed commands a second, with the bot confined to one core", REPLAYING, *rates(same))

    await drive(discord, ours, islice(mixed, 90_000 - 2 * RUNS * RUN_LENGTH))
    growth = ratios([(resident_bytes(ours), early)], as_size)
    yield Row("Resident memory after 100,000 commands", "After 10,000", *growth, at_most=1.2)

    lessons = first_lessons(count(1000))
    replaying = await start_replaying(host, ours, islice(lessons, 100), folder / "lessons")
    (same,) = await in_turns(discord, ours, [replaying], lessons)
    yield Row("New members' first `learn` a second", REPLAYING, *rates(same))


async def on_postgres(host, folder):
    with Cluster(durable=True) as cluster:
        ours, mixed = await host.start(cluster.url), mixed_commands()
        replaying = await start_replaying(host, ours, islice(mixed, 5_000), folder / "postgres")
        (same,) = await in_turns(host.discord, ours, [replaying], mixed)
        await ours.stop()
    yield Row("Mixed commands a second on PostgreSQL", REPLAYING, *rates(same))
    yield p99_row(same)


def measure(folder):
    async def rows_of(scenario):
        async with hosting() as host:
            return [row async for row in scenario(host, folder)]

    yield from asyncio.run(rows_of(on_sqlite))
    if find_programs():
        yield from asyncio.run(rows_of(on_postgres))
    else:
        print("PostgreSQL is not installed, so its row is left out.", file=sys.stderr)
