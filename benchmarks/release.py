"""This build in turns with an earlier one: the git revision in BENCH_AGAINST, or else 1.2.

Both run on this environment's libraries and one stand-in, each with a database of its own.
"""

import asyncio
import compileall
import os
import sys
from contextlib import ExitStack, asynccontextmanager
from itertools import islice
from random import Random
from shutil import unpack_archive
from subprocess import check_call

from benchmarks.load import CONTINENTS, Step, command, drive, mixed_commands, resident_bytes
from benchmarks.measuring import Row, as_size, as_time, ratios
from benchmarks.throughput import rates
from tests.support.data import ROOT
from tests.support.host import hosting
from tests.support.postgres import Cluster, find_programs, new_database

REVISION = os.environ.get("BENCH_AGAINST", "f4087b2")
RUNS = 7
RUN_LENGTH = 1500
MEMBERS, MONSTERS_EACH = 60, 30
SECONDS_TO_SETTLE = 3
# Each build runs this with its own code, so it uses only what all of them have.
SET_UP = f"""
import random, sys
from dataclasses import replace
from benchmarks.measuring import opened
from kaijudex import read_pokedata
from tests.support.data import MEMBER
from tests.support.scenes.monsters import give

names = list(read_pokedata("data/pokedex.txt"))
with opened(sys.argv[1]) as store:
    for user in range(1, int(sys.argv[2]) + 1):
        for name in random.Random(user).sample(names, {MONSTERS_EACH}):
            give(store, replace(MEMBER, server_id=1, user_id=user), name)
"""


def check_out(folder):
    archive, checkout = folder / "earlier.zip", folder / "earlier"
    check_call(["git", "archive", "--output", archive, REVISION], cwd=ROOT)
    unpack_archive(archive, checkout)
    return checkout


def variables_for(checkout):
    """These make Python find the checkout's code before the installed package."""
    paths = os.pathsep.join(str(checkout / part) for part in ("bot", "db", "."))
    return {"PYTHONPATH": paths, "PYTHONSAFEPATH": "1"}


def set_up(builds, members):
    """Makes each build's tables, and gives that many members their monsters."""
    for checkout, url in builds:
        program = [sys.executable, "-c", SET_UP, url, str(members)]
        check_call(program, cwd=checkout, env=os.environ | variables_for(checkout))


@asynccontextmanager
async def running(builds):
    """Starts a bot for each checkout, on that one's database."""
    async with hosting() as host:
        yield host.discord, [await host.start(url, **variables_for(at)) for at, url in builds]


def continent_pages():
    rng = Random(1)
    while True:
        member = {"server": 1, "user": rng.randint(1, MEMBERS)}
        yield command("pokedex continent", name=rng.choice(CONTINENTS), **member)


def typing_own_monsters():
    rng = Random(1)
    while True:
        member = {"server": 1, "user": rng.randint(1, MEMBERS)}
        typed = rng.choice(["", "p", "ch", "ra", "mag", "bulb"])
        yield Step("autocomplete", ("monster show", "monster"), {**member, "monster": typed})


async def in_turns(discord, bots, workload):
    """Pairs of runs, after one pair to warm up."""
    sides = [(bot, workload()) for bot in bots]
    turns = [
        [await drive(discord, bot, islice(steps, RUN_LENGTH)) for bot, steps in sides]
        for _ in range(RUNS + 1)
    ]
    return turns[1:]


def rate_row(work, turns, at_least):
    values, detail = rates(turns)
    _, cpu = ratios([(ours.cpu, theirs.cpu) for ours, theirs in turns], as_time)
    return Row(work, REVISION, values, f"{detail}; CPU each: {cpu}", at_least=at_least)


async def at_rest(builds):
    async with running(builds) as (_, bots):
        await asyncio.sleep(SECONDS_TO_SETTLE)
        sizes = ratios([tuple(map(resident_bytes, bots))], as_size)
    return [Row("Resident memory at rest", REVISION, *sizes, at_most=1)]


async def the_mix(kind, builds):
    async with running(builds) as (discord, bots):
        turns = await in_turns(discord, bots, mixed_commands)
    p99s = ratios([(ours.p99, theirs.p99) for ours, theirs in turns], as_time)
    return [
        rate_row(f"Mixed commands a second on {kind}", turns, at_least=1.25),
        Row(f"Their p99 on {kind}", REVISION, *p99s, at_most=1),
    ]


async def with_monsters(builds):
    async with running(builds) as (discord, bots):
        pages = await in_turns(discord, bots, continent_pages)
        typing = await in_turns(discord, bots, typing_own_monsters)
    who = f"on PostgreSQL, for members with {MONSTERS_EACH} monsters"
    return [
        rate_row(f"`/pokedex continent` a second {who}", pages, at_least=1.5),
        rate_row("Autocomplete of their monsters a second", typing, at_least=1.5),
    ]


def measure(folder):
    checkouts = [ROOT, check_out(folder)]
    for checkout in checkouts:  # Or compiling would add to a bot's memory.
        for part in ("bot", "db", "migrations"):
            compileall.compile_dir(checkout / part, quiet=1)
    builds = [(at, f"sqlite:///{folder}/{n}.sqlite3") for n, at in enumerate(checkouts)]
    set_up(builds, members=0)
    yield from asyncio.run(at_rest(builds))
    yield from asyncio.run(the_mix("SQLite", builds))
    if not find_programs():
        print("PostgreSQL is not installed, so its rows are left out.", file=sys.stderr)
        return
    with Cluster(durable=True) as cluster, ExitStack() as stack:

        def with_new_databases():
            return [(at, stack.enter_context(new_database(cluster.url))) for at in checkouts]

        yield from asyncio.run(the_mix("PostgreSQL", with_new_databases()))
        set_up(builds := with_new_databases(), MEMBERS)
        yield from asyncio.run(with_monsters(builds))
