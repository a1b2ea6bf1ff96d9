"""Lookups in the largest Pokédexes, and what the densest import costs other servers."""

import asyncio
import re
from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path
from random import Random
from time import perf_counter, process_time

from benchmarks.measuring import Row, as_time, opened, ratios, seconds
from benchmarks.workloads import pokedex_file
from kaijudex.formats.limits import MAX_POKEDEX_ROWS, MIB, POKEDEX_FILE
from kaijudex.formats.pokedex.reader import read_pokedex
from kaijudex.services.pokedex import lookups, whole_lists
from tests.support.data import MANAGER
from tests.support.host import hosting
from tests.support.scenes.pokedex import give_catches, use_species

LOOKUPS = {
    "A species": (lookups.pokemon, lambda species: species.name),
    "A continent": (lookups.continent, lambda species: species.continents[0]),
    "A type": (lookups.of_type, lambda species: species.type),
}


def measure(folder):
    yield from _in_turn(folder)
    yield from asyncio.run(_densest_import(folder))


def _in_turn(folder):
    """The bundled one answers from the cache. The names in the others are random, so it cannot."""
    large = read_pokedex(pokedex_file(MAX_POKEDEX_ROWS)).species
    with opened(f"sqlite:///{folder}/five.sqlite3") as store:
        small = whole_lists.all_species(store, MANAGER)
        give_catches(store, MANAGER, *(species.name for species in small[:20]))
        managers = [replace(MANAGER, server_id=server) for server in range(1, 6)]
        for manager in managers:
            use_species(store, large, manager)
            give_catches(store, manager, *(species.name for species in large[:20]))
        rng, turns = Random(1), cycle(managers)

        def cpu(look_up, name_of, actors, species, calls=200):
            asked = [(next(actors), name_of(rng.choice(species))) for _ in range(calls)]
            started = process_time()
            for actor, name in asked:
                look_up(store, actor, name)
            return (process_time() - started) / calls

        for what, lookup in LOOKUPS.items():
            pairs = [
                (cpu(*lookup, turns, large), cpu(*lookup, cycle([MANAGER]), small))
                for _ in range(6)
            ]
            work = f"{what} in five Pokédexes of 50,000 in turn: CPU"
            yield Row(work, "The bundled one", *ratios(pairs[1:], as_time), at_most=5)

        suggest = partial(lookups.suggest_pokemon, store, managers[0], limit=25)
        suggest("warm up")
        typed = ("", "k", "kabu", "kabuzimx", "x" * 100)
        times = [1000 * seconds(partial(suggest, text)) for text in typed]
        yield Row("Suggestions among 50,000 names", "", times, "Five queries", unit=" ms")


def densest_file():
    """As many habitats as the limits allow: each takes two bytes."""
    places = [*"abcdefghijklmnopqrstuvwxyz", *"!$%&()*./:<>?^_{}~"]
    room = (POKEDEX_FILE.max_bytes // MAX_POKEDEX_ROWS - len("p49999,t\n")) // 2
    rng = Random(1)
    rows = (
        f"p{n},{rng.choice('stuvwxyz')},{','.join(rng.sample(places, room))}\n"
        for n in range(MAX_POKEDEX_ROWS)
    )
    return "".join(rows).encode(), room * MAX_POKEDEX_ROWS


async def _densest_import(folder):
    """From the upload to the end of a reset, while another server writes all the time."""
    file, habitats = densest_file()
    async with hosting() as host:
        bot, discord = await host.start(f"sqlite:///{folder}/dense.sqlite3"), host.discord
        waits = []

        async def keep_writing():
            for attack in cycle(["slash", "earthquake", "sneak_attack", "whirlwind", "ice_storm"]):
                started = perf_counter()
                call = await discord.command("monster learn", attack=attack, server=2, user=2)
                assert "Try again" not in await call.answer()
                waits.append(perf_counter() - started)
                await asyncio.sleep(0.05)

        async def confirm(question, label, expected):
            await question.answer()
            button = next(c for c in question.original.controls if c.get("label") == label)
            answer = await (await discord.click(button["custom_id"], on=question.original)).answer()
            assert expected in answer, answer

        writer, started = asyncio.create_task(keep_writing()), perf_counter()
        await confirm(await discord.command("pokedex import", file=file), "Import", "Imported")
        detail = f"{habitats:,} habitats in {as_time(perf_counter() - started)}"
        await confirm(await discord.command("pokedex reset"), "Reset", "Reset")
        assert not writer.done(), writer.result()
        writer.cancel()
        peak = _peak_mib(bot.process.pid)
    beside = f"The longest of {len(waits)}"
    return [
        Row(
            "Another server's write, beside the densest import",
            "",
            [max(waits)],
            beside,
            at_most=2,
            unit=" s",
        ),
        Row("The bot's peak memory in that import", "", [peak], detail, at_most=300, unit=" MiB"),
    ]


def _peak_mib(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / MIB
