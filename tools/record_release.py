"""Plays a release to mid-game, and saves its databases and backups for tests/test_released.py.

Run it at the release's commit, with PostgreSQL installed: python -m tools.record_release VERSION
Then add the release, with the time that this prints, to tests/support/released.py.
"""

import asyncio
import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from itertools import product
from pathlib import Path

from sqlalchemy import make_url

from tests.support.club import Club, open_club
from tests.support.postgres import Cluster, find_programs, new_database
from tests.support.programs import kaijudex
from tests.support.zips import BLUE, picture, zipped

RELEASED = Path(__file__).parents[1] / "tests" / "fixtures" / "released"
DAY = 24 * 3600
ATTACKS = ("tornado", "double_hit", "fire_storm", "ice_storm")
ISLES = """name,type,continent,invader,evolves into
Egg,{egg},Nest,,Hatchling
Hatchling,sand,Dune,,
Barnacle,shell,Reef,,
Snuffer,murk,Fogbank,yes,
"""


async def use_pokedex(manager, file):
    await manager.presses(await manager.runs("pokedex import", file=file), "Replace")


async def defend(person, board):
    """Send a monster, and strike once."""
    panel = await person.presses(board, "Defend")
    for _ in range(2):
        await person.presses(panel, panel.buttons[0])


async def play_earlier_days(club, isles):
    member, friend, manager = club.member, club.friend, club.manager
    await manager.runs("manage settings", time_zone="Europe/Lisbon", catches=5)
    await member.runs("battle", file=b"Gezora\nMoguera\nMothra\nGodzilla\nVaran\nMothra")
    await friend.runs("battle", file="Mégalon\nゴジラ\nGodzilla".encode())
    # For a moment, a Pokédex in which a dragon and a ghost are sure to be caught.
    await use_pokedex(manager, b"dratini,dragon,Africa\ngastly,ghost,Europe")
    await member.runs("catch", continent="Africa")
    await friend.runs("catch", continent="Europe")
    await manager.presses(await manager.runs("pokedex reset"), "Reset")

    first = ISLES.format(egg="shell").replace("Barnacle", "Barnacel") + "Drifter,ice,Floe,,\n"
    world = {"isles.csv": first, "Egg.png": picture(), "Drifter.png": picture(BLUE)}
    await use_pokedex(isles.manager, ("isles.zip", zipped(world)))
    await isles.manager.runs("pokedex types", type="sand", plays_as="ground")
    await isles.member.runs("catch", continent="Nest")
    # This keeps the first world for an undo, with a rename and the departed Drifter's picture.
    preview = await isles.manager.runs("pokedex import", file=ISLES.format(egg="sand").encode())
    await isles.manager.presses(await isles.manager.presses(preview, "Yes, rename"), "Replace")

    trainers = (member, friend, isles.member)
    for person, attack in product(trainers, ATTACKS):
        await person.runs("monster learn", attack=attack)
    for _day in range(3):
        for person, _spar in product(trainers, range(5)):
            await person.runs("monster fight")
        club.env.backend.advance_clock(DAY)
        await club.restart()  # Or the schedule would make up every round of the day.
    await friend.presses(await member.runs("monster fight", opponent=friend.actor), "Accept")
    await defend(member, await member.runs("invasion start"))
    await member.runs("invasion retreat")
    await manager.runs("manage block", member=club.join("troll").actor)


async def leave_things_open(club, isles):
    member, friend, manager = club.member, club.friend, club.manager
    for person, name, active in ((member, "Spare", "dratini"), (friend, "Robot", "gastly")):
        await person.runs("monster create", name=name, hp=30)
        await person.runs("monster select", monster=active)
    picker = await member.runs("monster trade", member=friend.actor)
    picker = await member.picks(picker, "Your monster", "Spare")
    await member.presses(await member.picks(picker, "Their monster", "Robot"), "Send offer")
    await member.runs("monster fight", opponent=friend.actor)

    hour = club.env.now().hour
    await manager.runs("manage settings", daily=True, hour=hour, sightings=3, role=club.role)
    await club.env.advance_time(60)
    await defend(member, await member.runs("invasion show"))
    await manager.runs("manage give", member=manager.actor, species="Eevee", shiny=True)
    await defend(manager, await manager.runs("invasion start", boss="Mewtwo"))
    await defend(isles.member, await isles.member.runs("invasion start", size=2))

    await manager.runs("pokedex import", file=b"Name,Type,Place\nVelmi,Water,Lagoon")
    await isles.manager.runs("pokedex import", file=zipped({"Snuffer.png": picture(BLUE)}))


async def play(url):
    kaijudex("db", "upgrade", url=url)
    async with open_club(url) as first:
        await first.env.advance_time(60)  # So that no id is one that a new test club will take.
        club, isles = (Club(first.env, first.settings, first.locales) for _ in range(2))
        await first.env.settle()  # For their welcomes.
        await play_earlier_days(club, isles)
        await leave_things_open(club, isles)
        print("Stopped at", first.env.now().isoformat())


def dump_postgres(url):
    """As plain statements, which need no psql to load."""
    program = (find_programs() / "initdb").resolve().with_name("pg_dump")
    command = [program, "--no-owner", "--rows-per-insert=1000", url]
    dump = subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout
    return re.sub(r"^(--.*|\\(un)?restrict .*|SET transaction_timeout.*|)\n", "", dump, flags=re.M)


def dump_sqlite(url):
    with closing(sqlite3.connect(make_url(url).database)) as db:
        return "\n".join(db.iterdump()) + "\n"


def record(folder, url, dump):
    asyncio.run(play(url))
    folder.mkdir(exist_ok=True)
    (folder / "database.sql").write_text(dump(url), encoding="utf-8")
    (folder / "database.kjbackup").write_bytes(kaijudex("db", "backup", "-", url=url).raw)


if __name__ == "__main__":
    _, version = sys.argv
    with tempfile.TemporaryDirectory() as scratch:
        record(RELEASED / f"{version}-sqlite", f"sqlite:///{scratch}/db.sqlite3", dump_sqlite)
    with Cluster() as cluster, new_database(cluster.url) as url:
        record(RELEASED / f"{version}-postgres", url, dump_postgres)
