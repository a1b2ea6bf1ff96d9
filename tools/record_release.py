"""Plays a release to mid-game, and saves what it stored and posted for test_released.py.

It runs on that release's code, and not on this checkout's. It needs PostgreSQL installed:

    git worktree add ../release COMMIT && cd ../release && make lint
    PYTHONPATH=. .venv/bin/python CHECKOUT/tools/record_release.py COMMIT

It names any control of the release that no message holds. Add a message for each.
"""

import asyncio
import json
import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from itertools import product
from pathlib import Path

from simcord import ResponseMessage
from sqlalchemy import make_url

from tests.support.club import Club, Seen, open_club
from tests.support.data import FIXTURES
from tests.support.postgres import Cluster, find_programs, new_database
from tests.support.programs import kaijudex
from tests.support.workbooks import sheet, xlsx

RELEASED = Path(__file__).parents[1] / "tests" / "fixtures" / "released"
DAY = 24 * 3600
ATTACKS = ("tornado", "double_hit", "fire_storm", "ice_storm")
# One more than a menu holds, so that each list has a second page.
MANY = range(1, 27)
ISLES = "\n".join(
    [
        "name,type,second type,continent,rarity,description,evolves into",
        f'Egg,shell,,Nest,common,It ticks.,"{", ".join(f"Form {n}" for n in MANY)}"',
        *(f"Form {n},sand,shell,Isle {(n + 1) // 2},rare,," for n in MANY),
        *(f"Barnacle of the outer reef {n:03},shell,,Reef,,," for n in range(130)),
    ]
)


async def use_pokedex(manager, text):
    await manager.presses(await manager.runs("pokedex import", file=text.encode()), "Import")


async def train(env, *people):
    for person, attack in product(people, ATTACKS):
        await person.runs("monster learn", attack=attack)
    for _day in range(3):
        for person, _spar in product(people, range(5)):
            await person.runs("monster fight")
        await env.advance_time(DAY)


async def send_and_strike(person, board, strikes):
    panel = await person.presses(board, "Defend")
    for _ in range(1 + strikes):
        await person.presses(panel, panel.buttons[0])
    return panel


def latest_post(club):
    stored = club.env.backend.messages[club.channel.id][club.channel.last_message.id]
    return Seen(club.env, ResponseMessage(club.env, stored))


async def play_earlier_days(club, isles):
    member, friend, manager = club.member, club.friend, club.manager
    await manager.runs("manage settings", time_zone="Europe/Lisbon", catches=5)
    battle = await member.runs("battle", file=b"Gezora\nMoguera\nMothra\nGodzilla\nVaran\nMothra")
    await friend.runs("battle", file="Mégalon\nゴジラ\nGodzilla".encode())
    # For a moment, a Pokédex in which the two that grow are sure to be caught.
    await use_pokedex(manager, "dratini,dragon,Africa\ngastly,ghost,Europe")
    await member.runs("catch", continent="Africa")
    await friend.runs("catch", continent="Europe")
    await manager.presses(await manager.runs("pokedex reset"), "Reset")
    await use_pokedex(isles.manager, ISLES)
    await isles.member.runs("catch", continent="Nest")
    await train(club.env, member, friend, isles.member)
    duel = await friend.presses(await member.runs("monster fight", opponent=friend.actor), "Accept")
    ended = await member.runs("invasion start")
    await send_and_strike(member, ended, strikes=1)
    await member.runs("invasion retreat")
    for number in MANY:
        await friend.runs("monster create", name=f"Robot {number:02}")
    await friend.runs("monster select", monster="gastly")
    await member.runs("monster create", name="Spare", hp=30)
    await member.runs("monster select", monster="dratini")
    for number in range(10):
        await club.join(f"guest{number}").runs("catch", continent="Europe")
    await manager.runs("manage block", member=club.join("troll").actor)
    return {"battle": battle, "duel": duel, "ended_board": ended}


async def leave_lookups(club, isles):
    member, friend = club.member, club.friend
    return {
        "replay": await friend.presses(await member.runs("history show", id=1), "Replay"),
        "history": await member.runs("history list"),
        "leaderboard": await member.runs("leaderboard"),
        "continent": await isles.member.runs("pokedex continent", name="Reef"),
        "type": await member.runs("pokedex type", name="water"),
        "world": await isles.member.runs("pokedex world"),
        "erase": await member.runs("privacy delete"),
        "member_reset": await club.manager.runs("manage reset", member=friend.actor),
    }


async def leave_monsters(club, isles):
    member, friend = club.member, club.friend

    async def attack_menu():
        return await member.presses(await member.runs("monster show"), "Choose attacks")

    async def trade_picker():
        picker = await member.runs("monster trade", member=friend.actor)
        return await member.picks(picker, "Your monster", "Spare")

    async def trade_preview(wanted):
        return await member.picks(await trade_picker(), "Their monster", wanted)

    return {
        "roster": await friend.runs("monster list"),
        "release": await friend.runs("monster release", monster="Robot 01"),
        "attacks": await attack_menu(),
        "loss": await member.picks(await attack_menu(), "Choose up to 4 attacks", "Slash"),
        "first_attacks": await club.manager.presses(
            await club.manager.runs("monster attacks"), "Choose attacks"
        ),
        "repeat": await isles.member.runs("catch", continent="Nest"),
        "card": await isles.member.runs("monster show"),
        "evolutions": await isles.member.runs("monster evolve"),
        "trade_picker": await trade_picker(),
        "trade_preview": await trade_preview("Robot 03"),
        "offer": (await member.presses(await trade_preview("Robot 02"), "Send offer")).followup,
    }


async def leave_fights(club):
    member, friend, manager = club.member, club.friend, club.manager
    spar = await member.runs("monster fight")
    challenge = await member.runs("monster fight", opponent=friend.actor)
    return {
        "spar": spar,
        "challenge": challenge,
        "picker": await friend.presses(challenge, "Accept"),
        "learn_to_accept": await friend.picks(
            await friend.presses(challenge, "Accept"), "Choose a monster", "Robot 04"
        ),
        "learn_to_spar": await manager.runs("monster fight"),
        "learn_to_challenge": await manager.runs("monster fight", opponent=friend.actor),
    }


async def leave_invasions(club, isles):
    await club.manager.runs("manage settings", daily=True, hour=club.env.now().hour)
    await club.env.advance_time(60)
    daily = latest_post(club)
    board = await isles.friend.runs("invasion start", size=2)
    return {
        "daily_board": daily,
        "daily_panel": await send_and_strike(club.member, daily, strikes=2),
        "daily_draft": await club.friend.presses(daily, "Defend"),
        "retreat": await club.manager.runs("invasion retreat"),
        "board": board,
        "panel": await send_and_strike(isles.friend, board, strikes=1),
    }


async def leave_pokedex_changes(club, isles):
    async def preview(file):
        return await club.manager.runs("pokedex import", file=file)

    sheets = FIXTURES / "sheets"
    book = xlsx(Moves=sheet(["Move,Power,PP", "Bite,6,2"]), Sea=sheet(["Velmi,Water,Lagoon"]))
    return {
        "typos": await preview((sheets / "20-one-good-fix.csv").read_bytes()),
        "gap": await preview((sheets / "08-one-gap.csv").read_bytes()),
        "columns": await preview((sheets / "03-last-column-no-place.csv").read_bytes()),
        "workbook": await club.manager.presses(await preview(book), "Change sheet or columns"),
        "editor": await isles.manager.runs("pokedex edit", name="Form 1"),
        "near_miss": await isles.manager.runs("pokedex edit", name="Eggg"),
        "removal": await isles.manager.runs("pokedex remove", name="Form 26"),
        "reset": await isles.manager.runs("pokedex reset"),
    }


async def leave_forms(club, isles, messages):
    async def opened(person, name, label):
        form = await person.presses(messages[name], label)
        return {"message": name, **form.modal}

    return {
        "battle": (await club.member.runs("battle")).modal,
        "basics": await opened(isles.manager, "editor", "Edit basics"),
        "details": await opened(isles.manager, "editor", "Edit details"),
        "new_species": await opened(isles.manager, "near_miss", "Add it"),
    }


def ids(club):
    people = {name: getattr(club, name).id for name in ("member", "friend", "manager")}
    return {"guild": club.guild.id, "channel": club.channel.id, **people}


def as_stored(seen):
    message = seen.env.backend.get_message(seen.message.channel_id, seen.message.id)
    fields = "id channel_id timestamp flags embeds components interaction_metadata"
    return {field: getattr(message, field) for field in fields.split()}


async def play(url):
    kaijudex("db", "upgrade", url=url)
    async with open_club(url) as first:
        await first.env.advance_time(60)  # So that no id is one that a new test club will take.
        club, isles = (Club(first.env, first.settings, first.locales) for _ in range(2))
        messages = await play_earlier_days(club, isles)
        messages |= await leave_fights(club)
        messages |= await leave_invasions(club, isles)
        messages |= await leave_monsters(club, isles)
        messages |= await leave_lookups(club, isles)
        messages |= await leave_pokedex_changes(club, isles)
        forms = await leave_forms(club, isles, messages)
        return {
            "time": first.env.now().isoformat(),
            "servers": [ids(club), ids(isles)],
            "forms": forms,
            "messages": {name: as_stored(seen) for name, seen in messages.items()},
        }


def missed_controls(posted):
    surface = (FIXTURES / "surface.txt").read_text(encoding="utf-8")
    held = re.findall(r'"custom_id": "([\w.]+)', json.dumps(posted))
    return set(re.findall(r"^control ([\w.]+)\(", surface, re.MULTILINE)) - set(held)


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
    posted = asyncio.run(play(url))
    assert not missed_controls(posted), missed_controls(posted)
    folder.mkdir(exist_ok=True)
    compact = json.dumps(posted, ensure_ascii=False, separators=(",", ":"))
    (folder / "discord.json").write_text(compact + "\n", encoding="utf-8")
    (folder / "database.sql").write_text(dump(url), encoding="utf-8")
    (folder / "database.kjbackup").write_bytes(kaijudex("db", "backup", "-", url=url).raw)


if __name__ == "__main__":
    _, commit = sys.argv
    with tempfile.TemporaryDirectory() as scratch:
        record(RELEASED / f"{commit}-sqlite", f"sqlite:///{scratch}/db.sqlite3", dump_sqlite)
    with Cluster() as cluster, new_database(cluster.url) as url:
        record(RELEASED / f"{commit}-postgres", url, dump_postgres)
