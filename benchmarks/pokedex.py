"""Lookups in many worlds, and what large worlds cost other servers."""

import asyncio
import gc
import re
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from random import Random
from time import perf_counter, process_time

from benchmarks.load import command, drive
from benchmarks.measuring import Row, as_time, opened, ratios
from benchmarks.workloads import pokedex_file
from kaijudex.formats.limits import MAX_POKEDEX_ROWS, MIB, POKEDEX_FILE
from kaijudex.formats.pokedex.fields import write_pokedex
from kaijudex.formats.pokedex.reader import read_pokedex
from kaijudex.services import imports
from kaijudex.services.imports import MAX_QUICK_HABITATS, MAX_QUICK_SPECIES
from kaijudex.storage.pokedex import bundled_species
from tests.support.data import MANAGER
from tests.support.host import hosting
from tests.support.scenes.pokedex import use_species

SERVERS = 200


def measure(folder):
    yield _renamed_preview(f"sqlite:///{folder}/renames.sqlite3")
    for scenario in (_many_worlds, _largest_import, _densest_world):
        yield from asyncio.run(scenario(f"sqlite:///{folder}/{scenario.__name__}.sqlite3"))


def _renamed_preview(url):
    """From a file's bytes to its likely renames, when every name has changed by a letter."""

    def previewing(store, size):
        manager = replace(MANAGER, server_id=size)
        old = read_pokedex(pokedex_file(size, MAX_QUICK_HABITATS // MAX_QUICK_SPECIES)).species
        use_species(store, old, manager)
        file = write_pokedex([replace(one, name=f"{one.name}x") for one in old])

        def preview():
            gc.collect()
            started = process_time()
            found = imports.preview(store, manager, read_pokedex(file))
            assert len(found.likely_renames) == size
            return process_time() - started

        return preview

    with opened(url) as store:
        whole, tenth = (previewing(store, MAX_QUICK_SPECIES // part) for part in (1, 10))
        pairs = [(whole(), tenth()) for _ in range(8)]
    work = f"A preview of {MAX_QUICK_SPECIES:,} species, all renamed: CPU"
    return Row(work, "A tenth of it", *ratios(pairs[1:], as_time), at_most=12)


async def _many_worlds(url):
    """The bot's CPU for lookups that go round the servers. Portraits would hide the difference."""
    own, rng = read_pokedex(pokedex_file(1000)).species, Random(1)
    with opened(url) as store:
        for server in range(1, SERVERS + 1):
            use_species(store, own, replace(MANAGER, server_id=server))

    def lookups(species, first_server):
        for name in ("continent", "type", "count"):
            for server in range(first_server, first_server + SERVERS):
                one = rng.choice(species)
                options = {
                    "continent": {"name": one.continents[0]},
                    "type": {"name": one.type},
                    "count": {"names": one.name.replace(" ", "")},
                }
                yield command(f"pokedex {name}", server=server, **options[name])

    async with hosting() as host:
        bot = await host.start(url)

        async def cpu(steps):
            return (await drive(host.discord, bot, steps, in_flight=4)).cpu

        pairs = [
            (await cpu(lookups(own, 1)), await cpu(lookups(bundled_species(), SERVERS + 1)))
            for _ in range(4)
        ]
        peak = _peak_mib(bot.process.pid)
    work = f"Lookups that go round {SERVERS} worlds of 1,000 species"
    return [
        Row(f"{work}: CPU", "The bundled one", *ratios(pairs[1:], as_time), at_most=2),
        Row(f"{work}: peak memory", "", [peak], at_most=300, unit=" MiB"),
    ]


async def _largest_import(url):
    """A first import, one that changes every row, an edit and a reset."""
    first = pokedex_file(MAX_QUICK_SPECIES, MAX_QUICK_HABITATS // MAX_QUICK_SPECIES)
    second = b"".join(reversed(first.splitlines(keepends=True)))

    async def change(discord):
        async def confirm(question, label, expected):
            await question.answer()
            button = next(c for c in question.original.controls if c.get("label") == label)
            answer = await (await discord.click(button["custom_id"], on=question.original)).answer()
            assert expected in answer, answer

        for file in (first, second):
            await confirm(await discord.command("pokedex import", file=file), "Replace", "Imported")
        name = second.partition(b",")[0].decode()
        await confirm(await discord.command("pokedex remove", name=name), "Remove", "Removed")
        await confirm(await discord.command("pokedex reset"), "Reset", "Reset")

    return await _beside_writes(url, change, "the largest import and edit that Discord takes")


async def _densest_world(url):
    """As many habitats as the command line allows: each takes two bytes of the file."""
    places = [*"abcdefghijklmnopqrstuvwxyz", *"!$%&()*./:<>?^_{}~"]
    room = (POKEDEX_FILE.max_bytes // MAX_POKEDEX_ROWS - len("p49999,t\n")) // 2
    rng = Random(1)
    rows = (
        f"p{n},{rng.choice('stuvwxyz')},{','.join(rng.sample(places, room))}\n"
        for n in range(MAX_POKEDEX_ROWS)
    )
    with opened(url) as store:
        use_species(
            store, read_pokedex("".join(rows).encode()).species, replace(MANAGER, server_id=1)
        )

    async def play(discord):
        answer = await (await discord.command("catch", server=1, continent="a")).answer()
        assert "catches left today" in answer, answer
        for name, typed in (("continent", "a"), ("type", "s"), ("pokemon", "p4999x")):
            await (await discord.command(f"pokedex {name}", server=1, name=typed)).answer()

    return await _beside_writes(
        url, play, f"opening a world of {room * MAX_POKEDEX_ROWS:,} habitats"
    )


async def _beside_writes(url, work, what):
    """Does the work while another server writes all the time."""
    async with hosting() as host:
        bot, discord = await host.start(url), host.discord
        waits = []

        async def keep_writing():
            for attack in cycle(["slash", "earthquake", "sneak_attack", "whirlwind", "ice_storm"]):
                started = perf_counter()
                call = await discord.command("monster learn", attack=attack, server=2, user=2)
                assert "Try again" not in await call.answer()
                waits.append(perf_counter() - started)
                await asyncio.sleep(0.05)

        writer, started = asyncio.create_task(keep_writing()), perf_counter()
        await work(discord)
        detail = f"The longest of {len(waits)} in {as_time(perf_counter() - started)}"
        assert not writer.done(), writer.result()
        writer.cancel()
        peak = _peak_mib(bot.process.pid)
    return [
        Row(
            f"Another server's write, beside {what}", "", [max(waits)], detail, at_most=2, unit=" s"
        ),
        Row(f"The bot's peak memory in {what}", "", [peak], at_most=300, unit=" MiB"),
    ]


def _peak_mib(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / MIB
