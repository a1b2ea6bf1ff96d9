"""One member cannot slow or fill the host."""

import asyncio
import threading
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest

from kaijudex.admin import upkeep
from kaijudex.discord_ui.framework.workers import Turns, Workers
from kaijudex.errors import Refusal
from kaijudex.services import admission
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


async def test_a_read_shares_the_writers_thread_and_goes_around_a_stuck_write_once(monkeypatch):
    threads, lock_is_free = [], threading.Event()

    def read():
        threads.append(threading.current_thread())

    with closing(Workers(is_sqlite=True)) as workers:
        with monkeypatch.context() as patch:  # Or a busy machine would count as a stuck write.
            patch.setattr("kaijudex.discord_ui.framework.workers._MAX_SECONDS_BEHIND_WRITES", 60)
            await workers.reads.run(read)
        write = asyncio.create_task(workers.writes.run(lock_is_free.wait, 10))
        await asyncio.sleep(0)
        await workers.reads.run(read)
        lock_is_free.set()
        assert await write
        writer = await workers.writes.run(threading.current_thread)

    assert [thread is writer for thread in threads] == [True, False]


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
