"""The real process under the heaviest work that members can ask for, and 2,000 daily posts."""

import asyncio
import io
import json
import re
import resource
import zipfile
from bisect import bisect_left
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from random import Random
from time import perf_counter, sleep

from PIL import Image
from sqlalchemy import insert

from benchmarks.measuring import Row, opened
from benchmarks.workloads import battle_file
from kaijudex.formats.limits import MIB
from kaijudex.rules.invasion.state import Board
from kaijudex.services.invasion import posts
from kaijudex_db import models
from tests.support.data import NOON
from tests.support.host import hosting
from tests.support.scenes.invasions import turn_daily_on
from tests.support.stand_in import Upload, User, payloads
from tests.support.zips import picture, zipped

CAP_MIB = 700
FIGHTS = 548_000
SERVERS = 2000
SECONDS_BETWEEN_LOOKS = 45
DIRECT_MESSAGES, BYSTANDER, WITH_FIGHTS, FIRST_BUSY_SERVER = range(4)
CLEAR_RED = (220, 20, 20, 128)


def resident_mib(pid, parents_command=None):
    """Of a process and all its descendants together, at this moment."""
    with suppress(OSError, TypeError):
        process = Path(f"/proc/{pid}")
        command = (process / "cmdline").read_bytes()
        own = int(re.search(r"VmRSS:\s*(\d+)", (process / "status").read_text())[1]) / 1024
        # Until a child has started its own program, it shows its parent's memory.
        if command == parents_command and b"_serve_parent" not in command:
            return 0
        children = " ".join(file.read_text() for file in process.glob("task/*/children"))
        return own + sum(resident_mib(child, command) for child in children.split())
    return 0


class MemoryCap:
    """The kernel holds each process to the cap, and this kills the bot if their sum passes it."""

    def __init__(self, process):
        self.process, self.peak, self.is_over = process, 0, False
        resource.prlimit(process.pid, resource.RLIMIT_DATA, (CAP_MIB * MIB, CAP_MIB * MIB))

    def watch(self):
        while not self.is_over and self.peak <= CAP_MIB:
            self.peak = max(self.peak, resident_mib(self.process.pid))
            sleep(0.01)
        if self.peak > CAP_MIB:
            self.process.kill()


def jpeg_of_many_scans():
    Image.new("L", (7000, 7000)).save(file := io.BytesIO(), "JPEG", progressive=True)
    body, end = file.getvalue()[:-2], b"\xff\xd9"
    return body + body[body.rindex(b"\xff\xda") :] * 20_000 + end


def long_battle():
    """15 MiB that hardly compress. One emoji makes Python keep four bytes a character."""
    names = Random(1).randbytes(5_500_000).hex(" ", 11).split()
    return ("🦖\n" + "".join(f"{name}\nGodzilla\n" for name in names[:490_000])).encode()


def heavy_loads():
    """Each is one server's: rounds of commands, each round sent at once, and what all must say."""

    def importing(name, data):
        return "pokedex import", {"file": Upload(data, name)}

    def setting(name, data):
        return "pokedex edit", {"name": "mew", "picture": Upload(data, name)}

    for side, expected in ((7000, "pixels"), (5000, "Saved the picture")):
        png = picture(CLEAR_RED, (side, side), compress_level=1)
        webp = picture(CLEAR_RED, (side, side), "WEBP", lossless=True, method=0)
        yield [([setting("mew.png", png)], expected)]
        yield [([setting("mew.webp", webp)], expected)]

    rows = "".join(f"Beast {n},Fire,Isle,{'x' * 880}\n" for n in range(9000))
    sheet = f"name,type,continent,comment\nOx,Fire,Isle,🦖\n{rows}".encode("utf-8-sig")
    battle = ("battle", {"file": long_battle()})
    yield [
        ([importing("pokedex.csv", sheet)] * 5, "9,001"),
        ([battle] * 2, "980,001 arrivals"),
        ([("privacy export", {})], "Your data"),
    ]
    yield [([battle], "980,001 arrivals"), ([("history show", {"id": 1})] * 4, "980,001 arrivals")]

    types = '{"types": [' + "[]," * (8 * MIB // 3 - 10) + "[]]}"
    archive = zipped({"types.json": types, "mew.png": picture()})
    yield [([importing("types.zip", archive)], "over the limit")]

    large = {f"{n}/mew.png": png for n in range(30)}
    archive = zipped(large, compression=zipfile.ZIP_STORED)
    for _ in range(3):
        yield [([importing("large.zip", archive)], "Add these pictures|takes too long")]

    tiny = {f"{n}.png": picture(size=(8, 8)) for n in range(40)}
    archive = zipped(tiny | {"mew.jpg": jpeg_of_many_scans()})
    for _ in range(2):
        yield [([importing("scans.zip", archive)], "too much time|takes too long")]


def zip_that_swells():
    """Small pictures with clear parts, of which each is stored as a far larger sprite."""
    shaded = Image.merge("RGBA", [Image.radial_gradient("L").resize((129, 129))] * 4)
    files = {}
    for number in range(100):
        shaded.rotate(number).save(file := io.BytesIO(), "PNG")
        files[f"{number}/mew.png"] = file.getvalue()
    return [([("pokedex import", {"file": Upload(zipped(files), "art.zip")})], "8 MiB|too long")]


def add_fights(store):
    names = ("challenger_monster", "challenger_type", "opponent_monster", "opponent_type")
    fight = dict.fromkeys(names, "Normal") | {"fought_at": NOON, "is_spar": False, "bout": {}}
    add = insert(models.Fight).values(server_id=WITH_FIGHTS, **fight)
    with store.database.writing() as db:
        db.execute(insert(models.Server).values(id=WITH_FIGHTS, last_history_number=FIGHTS))
        rows = [
            {"number": n, "challenger_id": 100 + n % 500, "opponent_id": 600 + n % 499}
            for n in range(1, FIGHTS + 1)
        ]
        db.execute(add, rows)


async def heavy_work(host, store, url):
    discord, users, refusals = host.discord, count(10_000), []
    add_fights(store)
    loads = list(heavy_loads())
    bot = await host.start(url)

    async def timed(name, options, expected, *, may_retry=False, **who):
        while True:
            call = await discord.command(name, **options, **who)
            answer = json.dumps(await call.answered, ensure_ascii=False)
            if not (may_retry and "too busy" in answer):
                assert re.search(expected, answer), (name, answer)
                return call.answered_at - call.sent_at
            refusals.append(name)

    async def load(rounds, server):
        who = {"server": server, "user": next(users), "may_retry": True}
        for commands, expected in rounds:
            await asyncio.gather(*(timed(*command, expected, **who) for command in commands))

    async def again_and_again(name, options, expected, server=BYSTANDER, at_once=1):
        """Each time as another member, so that no limit on a member spares the bot."""
        times = []
        while not busy.done():
            runs = (
                timed(name, options, expected, server=server, user=next(users))
                for _ in range(at_once)
            )
            times += await asyncio.gather(*runs)
            await asyncio.sleep(2)
        return times

    cap = MemoryCap(bot.process)
    watching = asyncio.create_task(asyncio.to_thread(cap.watch))
    direct = (load(zip_that_swells(), DIRECT_MESSAGES) for _ in range(2))
    busy = asyncio.gather(*map(load, loads, count(FIRST_BUSY_SERVER)), *direct)
    measured = asyncio.gather(
        again_and_again("monster learn", {"attack": "slash"}, "learned Slash"),
        again_and_again("battle", {"file": battle_file(10_000)}, "10,000 arrivals"),
        again_and_again("history stats", {}, "record"),
        again_and_again("history list", {"member": User(5)}, "Nothing yet", WITH_FIGHTS, 5),
        busy,
    )
    try:
        await asyncio.wait([measured, bot.output], return_when=asyncio.FIRST_COMPLETED)
    finally:
        cap.is_over = True
        await watching
    detail = f"{len(loads)} busy servers, who were told {len(refusals)} times to try again"
    work = "The bot and its children, with all heavy work at once"
    yield Row(work, "", [cap.peak], detail, at_most=CAP_MIB, unit=" MiB")
    if cap.peak > CAP_MIB:
        measured.cancel()
        return
    assert measured.done(), bot.log
    lessons, battles, statistics, *_ = measured.result()
    for work, times, target in (
        ("Another server's `learn` meanwhile", lessons, 2),
        ("Its 90 KB battle", battles, 10),
        ("Its statistics", statistics, 10),
    ):
        yield Row(work, "", [max(times)], f"The longest of {len(times)}", at_most=target, unit=" s")


async def daily_posts(host, store, url):
    """Each server also has yesterday's invasion to end, and its board to close."""
    discord, now = host.discord, datetime.now(UTC)
    yesterday = now - timedelta(days=1)
    channels = [discord.channel(server) for server in range(1, SERVERS + 1)]
    for channel in channels:
        discord.servers[channel.server] = payloads.GRANTED
        turn_daily_on(store, yesterday, channel.server, hour=0, home_channel_id=channel.id)
        invasion = posts.begin(store, channel.server, yesterday, channel.server)
        posts.posted(store, channel.server, invasion.id, Board(channel.id, 1), yesterday)
    hanging, limited, *others = channels
    discord.hang(f"POST /channels/{hanging.id}/")
    discord.rate_limit(f"POST /channels/{limited.id}/", seconds=90)

    await host.start(url)
    started = perf_counter()
    while not all(channel.posts for channel in others):
        assert perf_counter() - started < 1200
        await asyncio.sleep(1)
    await asyncio.sleep(5)  # For the rate at which old boards are closed.

    last = max(channel.posts[0].posted_at for channel in others) - started
    detail = f"With the {SECONDS_BETWEEN_LOOKS} s that may pass before the schedule looks"
    work = f"The last of {SERVERS:,} daily posts, while one channel hangs"
    yield Row(work, "", [last + SECONDS_BETWEEN_LOOKS], detail, at_most=180, unit=" s")
    times = [request.at for request in discord.requests]
    busiest = max(bisect_left(times, at + 1) - place for place, at in enumerate(times))
    yield Row("Requests in their busiest second", "Discord's limit", [busiest], at_most=50, unit="")


def measure(folder, scenarios=(heavy_work, daily_posts)):
    async def rows_of(scenario):
        with opened(url := f"sqlite:///{folder}/{scenario.__name__}.sqlite3") as store:
            async with hosting() as host:
                return [row async for row in scenario(host, store, url)]

    for scenario in scenarios:
        yield from asyncio.run(rows_of(scenario))
