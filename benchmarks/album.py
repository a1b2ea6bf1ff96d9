"""A full page of the album, and another server's wait while members leaf through one."""

import asyncio
from dataclasses import replace
from functools import partial
from itertools import count, cycle
from time import process_time

from benchmarks.art import cut_out, photograph, saved
from benchmarks.measuring import Row, as_size, opened
from benchmarks.pictures import new_looks
from kaijudex.formats.picture_file import Upload
from kaijudex.pictures.album import _packed_tile, album_page
from kaijudex.pictures.canvas import use_font
from kaijudex.pictures.portraits import art_from
from kaijudex.rules.species import Species
from kaijudex.rules.world import Progress
from kaijudex.services import editing, pokedex
from kaijudex.services.pokedex import ALBUM_PAGE_SIZE
from kaijudex.storage.pokedex import bundled_species
from tests.support.data import MANAGER
from tests.support.host import hosting
from tests.support.scenes.pokedex import use_species

_RUNS = 7
_BUSY_SERVER = 999
_MEMBERS = 10
_PAGES = 100


def _drawing(store, kind, file):
    """Every species is caught, so has the most to draw."""
    if file:
        editing.set_picture(store, MANAGER, "mew", Upload("mew", file))
    key = pokedex.pokemon(store, MANAGER, "mew").look.art
    slots = tuple((look._replace(art=key), True) for look in new_looks(0, ALBUM_PAGE_SIZE))
    cold, warm = [], []
    for _ in range(_RUNS):
        _packed_tile.cache_clear()
        use_font("")
        for milliseconds in (cold, warm):
            started = process_time()
            with art_from(partial(pokedex.sprite, store)):
                picture = album_page("Asia", slots, Progress(ALBUM_PAGE_SIZE, 151))
            milliseconds.append(1000 * (process_time() - started))
    work, size = f"An album's page of {kind}", as_size(len(picture.content))
    yield Row(f"{work}, with nothing cached", "CPU time", cold, size, at_most=500, unit=" ms")
    yield Row(f"{work}, with its tiles cached", "CPU time", warm, size, at_most=50, unit=" ms")


async def _meanwhile(url):
    """The album's pages never repeat soon enough to be cached, and each reply has a portrait."""
    pages, users = cycle(range(_PAGES)), count(1000)
    async with hosting() as host:
        await host.start(url)

        async def ask():
            waits = []
            for species in bundled_species()[:60]:
                call = await host.discord.command("pokedex pokemon", name=species.name)
                assert species.shown_name in await call.answer()
                waits.append(call.answered_at - call.sent_at)
            return waits

        async def leaf():
            while not asking.done():
                id = f"album.page:1:0:{next(pages)}"
                call = await host.discord.click(id, user=next(users), server=_BUSY_SERVER)
                assert f"of {_PAGES * ALBUM_PAGE_SIZE:,}" in await call.answer()

        asking = asyncio.create_task(ask())
        await asyncio.gather(*(leaf() for _ in range(_MEMBERS)))
    work, waits = f"Another server's reply while {_MEMBERS} leaf through an album", asking.result()
    return Row(work, "", [max(waits)], f"The longest of {len(waits)}", at_most=1, unit=" s")


def measure(folder):
    with opened(url := f"sqlite:///{folder}/album.sqlite3") as store:
        photo = photograph(0)
        yield from _drawing(store, "drawn portraits", None)
        yield from _drawing(store, "photographs", saved(photo, "JPEG"))
        yield from _drawing(store, "cut-outs", saved(cut_out(photo), "PNG"))
        crowd = [Species(f"Beast {n}", "fire", ("Isle",)) for n in range(_PAGES * ALBUM_PAGE_SIZE)]
        use_species(store, crowd, replace(MANAGER, server_id=_BUSY_SERVER))
    yield asyncio.run(_meanwhile(url))
