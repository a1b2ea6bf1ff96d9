"""What translations cost, in the mix of `throughput` with members of every language."""

import asyncio
from itertools import cycle, islice

from benchmarks.load import MEMBERS_EACH, drive, mixed_commands, resident_bytes
from benchmarks.measuring import Row, as_size
from benchmarks.throughput import RUN_LENGTH, rates
from tests.support.data import LOCALES
from tests.support.host import hosting

RUNS = 9
ENGLISH = "The bot with no translations"


async def compare(folder):
    async with hosting() as host:
        host.discord.locales = dict(zip(range(1, MEMBERS_EACH + 1), cycle(LOCALES)))
        ours = await host.start(f"sqlite:///{folder}/all.sqlite3")
        url, program = f"sqlite:///{folder}/english.sqlite3", ("benchmarks.english_bot",)
        english = await host.start(url, program=program)
        sides = [(ours, mixed_commands()), (english, mixed_commands())]
        turns = [
            [await drive(host.discord, bot, islice(steps, RUN_LENGTH)) for bot, steps in sides]
            for _ in range(RUNS + 1)
        ]
        sizes = [resident_bytes(bot) for bot, _ in sides]
    more, detail = (sizes[0] - sizes[1]) / 2**20, " against ".join(map(as_size, sizes))
    return [
        Row("Mixed commands a second in five languages", ENGLISH, *rates(turns[1:])),
        Row("The memory that they add", ENGLISH, [more], detail, unit=" MiB"),
    ]


def measure(folder):
    return asyncio.run(compare(folder))
