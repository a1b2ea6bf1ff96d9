"""Plays release a4c9a8d to mid-game, and saves what it stored and posted for test_released.py.

It runs on that release's code, and not on this checkout's:

    git worktree add ../release a4c9a8d && cd ../release && make lint
    PYTHONPATH=. .venv/bin/python CHECKOUT/tools/record_release.py
"""

import asyncio
import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from tests.support.club import Club, open_club
from tests.support.programs import kaijudex

FOLDER = Path(__file__).parents[1] / "tests" / "fixtures" / "released"
DAY = 24 * 3600
ATTACKS = ("tornado", "double_hit", "fire_storm", "ice_storm")
ISLES = "".join(f"Sprite{letter},sand,Isle {n}\n" for n, letter in enumerate("ABCDEFGHIJ", 1))
TYPO = b"Brumlok,fire,Europe\nQuillet,ice,Europe\nDornax,grass,Europe\nVelmi,water,Eurpoe\n"


async def use_pokedex(manager, text):
    await manager.presses(await manager.runs("pokedex import", file=text.encode()), "Import")


async def train(person, monster, days):
    await person.runs("monster select", monster=monster)
    for attack in ATTACKS:
        await person.runs("monster learn", attack=attack)
    for _ in range(days):
        for _ in range(5):
            await person.runs("monster fight")
        await person.env.advance_time(DAY)


async def play_earlier_days(club):
    member, friend, manager = club.member, club.friend, club.manager
    await member.runs("battle", file=b"Gezora\nMoguera\nMothra\nGodzilla\nVaran\nMothra")
    await friend.runs("battle", file="Mégalon\nゴジラ\nGodzilla".encode())
    # For a moment, a Pokédex in which the two that grow are sure to be caught.
    await use_pokedex(manager, "dratini,dragon,Africa\ngastly,ghost,Europe")
    await member.runs("catch", continent="Africa")
    await friend.runs("catch", continent="Europe")
    await manager.presses(await manager.runs("pokedex reset"), "Reset")
    await member.runs("catch", continent="Asia")
    await train(member, "dratini", days=3)
    await train(friend, "gastly", days=2)
    await friend.presses(await member.runs("monster fight", opponent=friend.actor), "Accept")
    await member.runs("invasion start")
    await member.runs("invasion retreat")
    for number in range(25):  # Enough for a second page of each list.
        await friend.runs("monster create", name=f"Robot {number + 1:02}")
    await friend.runs("monster select", monster="gastly")
    for number in range(10):
        await club.join(f"guest{number}").runs("catch", continent="Europe")


async def leave_messages(club, isles):
    member, friend, manager = club.member, club.friend, club.manager
    left = {"board": await manager.runs("invasion start", size=2)}
    panel = await member.presses(await member.presses(left["board"], "Defend"), "Send dratini")
    for _ in range(2):
        panel = await member.presses(panel, panel.buttons[0])
    challenge = await member.runs("monster fight", opponent=friend.actor)
    await use_pokedex(isles.manager, ISLES)
    await isles.member.runs("catch", continent="Isle 3")
    return left | {
        "panel": panel,
        "draft": await friend.presses(left["board"], "Defend"),
        "challenge": challenge,
        "picker": await friend.presses(challenge, "Accept"),
        "roster": await friend.runs("monster list"),
        "release": await friend.runs("monster release", monster="Robot 01"),
        "history": await member.runs("history list"),
        "leaderboard": await member.runs("leaderboard"),
        "continent": await member.runs("pokedex continent", name="Asia"),
        "type": await member.runs("pokedex type", name="water"),
        "erase": await member.runs("privacy delete"),
        "preview": await manager.runs("pokedex import", file=TYPO),
        "world": await isles.member.runs("pokedex world"),
        "reset": await isles.manager.runs("pokedex reset"),
    }


def ids(club):
    people = {name: getattr(club, name).id for name in ("member", "friend", "manager")}
    return {"guild": club.guild.id, "channel": club.channel.id, **people}


def as_stored(seen):
    message = seen.env.backend.get_message(seen.message.channel_id, seen.message.id)
    fields = "id channel_id timestamp flags embeds components interaction_metadata"
    return {field: getattr(message, field) for field in fields.split()}


async def record(url):
    async with open_club(url) as first:
        await first.env.advance_time(60)  # So that no id is one that a new test club will take.
        club, isles = (Club(first.env, first.settings) for _ in range(2))
        await play_earlier_days(club)
        messages = await leave_messages(club, isles)
        return {
            "time": first.env.now().isoformat(),
            "servers": [ids(club), ids(isles)],
            "form": (await club.member.actor.slash(club.channel, "battle")).modal,
            "messages": {name: as_stored(seen) for name, seen in messages.items()},
        }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        url = f"sqlite:///{folder}/released.sqlite3"
        kaijudex("db", "upgrade", url=url)
        posted = json.dumps(asyncio.run(record(url)), ensure_ascii=False, indent=1)
        (FOLDER / "discord.json").write_text(posted + "\n", encoding="utf-8")
        (FOLDER / "database.kjbackup").write_bytes(kaijudex("db", "backup", "-", url=url).raw)
        with closing(sqlite3.connect(f"{folder}/released.sqlite3")) as db:
            (FOLDER / "database.sql").write_text("\n".join(db.iterdump()) + "\n", encoding="utf-8")
