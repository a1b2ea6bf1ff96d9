"""How long the real process keeps members waiting, on the loopback stand-in."""

import asyncio
from itertools import count, islice

from benchmarks.load import drive, first_lessons, mixed_commands, take
from benchmarks.measuring import Row, as_time, ratios, side_by_side
from benchmarks.workloads import battle_file, tangled_pokedex_file
from tests.support.data import all_rows
from tests.support.host import hosting
from tests.support.programs import kaijudex, python

RUNS = 5
FLOODED_SERVER = 999
FLOODERS = 10


async def beside_heavy_work(host, url):
    discord, mixed, users = host.discord, mixed_commands(), count(1000)
    world, battle = tangled_pokedex_file(), battle_file(1_000_000)
    names = ",".join(row.partition(",")[0] for row in world.decode().splitlines())
    importing = ("pokedex", "import", "-", "--yes", "--server", FLOODED_SERVER)
    assert kaijudex(*importing, stdin=world, url=url).code == 0
    bot = await host.start(url)
    await drive(discord, bot, islice(mixed, 2000))

    async def p99():
        run = await drive(discord, bot, islice(mixed, 600), in_flight=1, pause=0.002)
        return run.p99

    async def battles(small_commands):
        while not small_commands.done():
            call = await discord.command(
                "battle", file=battle, user=next(users), server=next(users)
            )
            assert "1,000,000 arrivals" in await call.answer()

    async def flooder(small_commands, name, expected, **options):
        """Each is another member, so that no rate limit spares the bot."""
        while not small_commands.done():
            call = await discord.command(name, user=next(users), server=FLOODED_SERVER, **options)
            assert expected in await call.answer()

    async def flood(small_commands):
        routes = ("pokedex route", "will do", {"names": names})
        uploads = ("battle", "arrivals", {"file": battle_file(100_000)})
        await asyncio.gather(
            *(
                flooder(small_commands, name, expected, **options)
                for name, expected, options in [routes, uploads] * (FLOODERS // 2)
            )
        )

    pairs = {battles: [], flood: []}
    for _ in range(RUNS):
        alone = await p99()
        for heavy_work, found in pairs.items():
            beside = asyncio.create_task(p99())
            await heavy_work(beside)
            found.append((beside.result(), alone))
    work = "p99 of small commands beside million-name battles"
    yield Row(work, "Without them", *ratios(pairs[battles], as_time), at_most=5)
    work = "The same, while one server floods uploads and routes"
    yield Row(work, "Without the flood", *ratios(pairs[flood], as_time), at_most=5)


async def burst(host, url):
    """Each burst meets a process that has just started."""
    discord, slowest = host.discord, []
    for run in range(RUNS):
        bot = await host.start(url)
        lessons = first_lessons(range(1000 * run + 1, 1000 * run + 1001))
        calls = [await take(discord, bot, step) for step in lessons]
        assert all(["learned Slash" in await call.answer() for call in calls])
        slowest.append(max(call.acknowledged_at - call.sent_at for call in calls))
        await bot.stop()
    assert len(all_rows(url)["monsters"]) == 1000 * RUNS
    work = "Burst of 1,000 `learn` at a new process: the slowest acknowledgement"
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

    for scenario in (beside_heavy_work, burst):
        url = f"sqlite:///{folder}/{scenario.__name__}.sqlite3"
        python("-m", "kaijudex", "db", "upgrade", url=url)
        yield from asyncio.run(rows_of(scenario))
    yield start_up(url)
