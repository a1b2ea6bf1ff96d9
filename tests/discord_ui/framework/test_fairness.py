"""One member cannot slow or fill the host."""

import asyncio
import threading
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from io import BytesIO
from random import Random

import pytest
from PIL import Image

from kaijudex.admin import upkeep
from kaijudex.discord_ui.framework import workers
from kaijudex.discord_ui.framework.workers import DIRECT_MESSAGES, Room, Turns, Workers
from kaijudex.errors import Refusal, Unavailable
from kaijudex.services import admission
from tests.support.club import open_club
from tests.support.data import BEATEN, MEMBER, NOON, all_rows
from tests.support.programs import kaijudex


async def test_a_server_with_ten_jobs_holds_up_another_by_one():
    turns, done = Turns(places=1), []

    async def work(server_id):
        async with turns.take(server_id):
            await asyncio.sleep(0)
            done.append(server_id)

    await asyncio.gather(*map(work, [1] * 10 + [2]))
    assert done[:3] == [1, 2, 1]


async def test_a_wait_for_a_turn_ends_in_a_refusal_and_leaves_the_place_free(monkeypatch):
    monkeypatch.setattr(workers, "_MAX_WAIT_SECONDS", 0.01)
    turns = Turns(places=1)
    async with turns.take(1):
        with pytest.raises(Unavailable, match="too busy"):
            await turns.take(2).__aenter__()
    async with turns.take(2):
        pass


async def test_a_download_that_fits_goes_ahead_of_one_that_must_wait_for_room():
    room, order = Room(10), []

    async def download(server_id, size):
        async with room.take(server_id, size):
            order.append(size)
            await asyncio.sleep(0)
            order.append(-size)

    await asyncio.gather(download(1, 7), download(2, 6), download(3, 3))
    assert order == [7, 3, -7, -3, 6, -6]


@pytest.mark.parametrize("stuck", ["reads", "writes"])
async def test_reads_and_writes_go_on_beside_a_stuck_one_of_the_other_kind(stuck):
    is_free = threading.Event()
    with closing(Workers(print, is_sqlite=True)) as pools:
        waiting = asyncio.create_task(getattr(pools, stuck).run(is_free.wait, 10))
        await asyncio.sleep(0)
        await (pools.reads if stuck == "writes" else pools.writes).run(is_free.set)
        assert await waiting


async def in_a_direct_message(club, command, **options):
    return club.member.sees(await club.env.create_user("loner").slash(command, **options))


async def test_a_request_keeps_the_heavy_turn_and_direct_messages_share_one(club, monkeypatch):
    turns, taken = club.env.bot.dispatcher.workers.heavy.turns, []
    take = turns.take
    monkeypatch.setattr(turns, "take", lambda turn: taken.append(turn) or take(turn))
    world = b"name,type,continent,description\nOx,bug,Bog,Slow\n" + b"\n" * 300_000

    await club.manager.runs("pokedex import", file=world)  # Read in a process, then compared.
    for _ in range(2):
        assert (await in_a_direct_message(club, "privacy export")).files
    await club.member.runs("history stats")
    assert "35,000 arrivals" in await club.member.runs("battle", file=b"Rodan\n" * 35_000)

    assert taken == [club.guild.id, DIRECT_MESSAGES, DIRECT_MESSAGES]


async def test_a_direct_message_has_a_sixteenth_of_the_quota(sqlite_url):
    names = "\n".join(Random(1).randbytes(1_200_000).hex(" ", 40).split()).encode()
    async with open_club(sqlite_url, battle_quota_mib=16) as club:
        refused = await in_a_direct_message(club, "battle", file=("names.txt", names))
        assert "limit of 1 MiB" in refused
        await club.member.runs("battle", file=names)
        shown = await club.member.runs("history show", id=1)
        assert shown.files["arrivals.txt"] == names + b"\n"
        assert names[:80].decode() in await club.member.presses(shown, "Replay")


async def test_a_direct_message_has_a_sixteenth_of_the_room_for_art(sqlite_url):
    Image.frombytes("RGBA", (500, 500), Random(1).randbytes(10**6)).save(png := BytesIO(), "PNG")
    options = {"name": "mew", "picture": ("mew.png", png.getvalue())}
    async with open_club(sqlite_url, art_quota_mib=16) as club:
        assert "1 MiB of art" in await in_a_direct_message(club, "pokedex edit", **options)
        assert "Saved the picture" in await club.manager.runs("pokedex edit", **options)


async def test_refused_uploads_count(club, member, friend):
    for _ in range(20):
        assert "an image" in await member.runs("battle", file=b"\x89PNG\r\n\x1a\n")
    assert "20 battles and imports a minute" in await member.runs("battle", file=BEATEN)
    assert "were beaten" in await friend.runs("battle", file=BEATEN)

    await club.env.advance_time(61)
    assert "were beaten" in await member.runs("battle", file=BEATEN)


async def test_costly_commands_are_limited_and_cheap_ones_go_on(member):
    for _ in range(admission.COSTLY_PER_MINUTE):
        assert (await member.runs("privacy export")).files
    assert "Try again in a minute" in await member.runs("pokedex export")
    assert "Asia" in await member.runs("pokedex continent", name="Asia")


def test_the_host_uploads_without_a_limit(sqlite_url, monkeypatch):
    monkeypatch.setenv("KAIJUDEX_UPLOADS_PER_MINUTE", "1")
    assert [kaijudex("battle", "-", stdin=BEATEN, url=sqlite_url).code for _ in range(2)] == [0, 0]


def test_uploads_count_for_a_minute_and_are_then_swept(store, url):
    for _ in range(20):
        admission.count_upload(store, MEMBER)
    with pytest.raises(Refusal, match="a minute"):
        admission.count_upload(store, replace(MEMBER, now=NOON + timedelta(seconds=59)))
    admission.count_upload(store, replace(MEMBER, now=NOON + timedelta(seconds=60)))

    upkeep.sweep(store, NOON + timedelta(hours=1))
    assert all_rows(url)["allowance_uses"] == []
