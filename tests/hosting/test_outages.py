"""Every command gets an answer, and the bot recovers by itself."""

import asyncio
import sqlite3
import sys
from contextlib import closing, contextmanager

import pytest
from sqlalchemy import make_url

from tests.support.data import all_rows
from tests.support.host import get, until
from tests.support.postgres import free_port


async def learn(discord, user=1):
    return await discord.command("monster learn", user=user, attack="slash")


async def answer_to_learn(discord, user=1):
    return await (await learn(discord, user)).answer()


@contextmanager
def locked(sqlite_url):
    with closing(sqlite3.connect(make_url(sqlite_url).database, isolation_level=None)) as db:
        db.execute("BEGIN IMMEDIATE")
        yield


async def test_a_locked_sqlite_file_defers_then_apologises_and_past_the_backlog_is_busy(
    host, discord, sqlite_url
):
    await host.start(sqlite_url, KAIJUDEX_BACKLOG=3)
    with locked(sqlite_url):
        assert "Asia" in await (await discord.command("pokedex continent", name="asia")).answer()
        await asyncio.sleep(0.2)
        first, *waiting, last = [await learn(discord, user) for user in range(1, 5)]
        assert "too busy" in await last.answer()
        assert "Try again" in await first.answer()

    assert all(["learned" in await call.answer() for call in waiting])
    assert all(call.deferral for call in (first, *waiting))
    assert {monster["user_id"] for monster in all_rows(sqlite_url)["monsters"]} == {2, 3}


async def test_slow_work_is_deferred_with_the_visibility_of_its_answer(host, discord, sqlite_url):
    bot = await host.start(sqlite_url)
    await answer_to_learn(discord, user=3)
    with locked(sqlite_url):
        calls = learned, refused, challenge, preview, click = [
            await learn(discord),
            await learn(discord),
            await discord.command("monster fight", user=3, opponent=2),
            await discord.command("pokedex import", file=b"weedle,bug,Asia"),
            await discord.click("monster.release:99:0"),
        ]
        await until(lambda: all(call.deferral for call in calls))
    await bot.stop()

    private = {"flags": 64}
    assert [(call.deferral["type"], call.deferral.get("data")) for call in calls] == [
        *[(5, private)] * 2,  # The bot cannot yet tell whether the server is set to be quiet.
        (5, None),
        (5, private),
        (6, None),
    ]
    assert "learned" in await learned.answer()
    assert "knows" in await refused.answer()
    assert "Replace" in await preview.answer()
    assert "do not have" in await click.answer()
    assert click.messages[0]["flags"] == 64
    # An edit of the placeholder notifies nobody, so the one ping follows it.
    assert [m["allowed_mentions"].get("users") for m in challenge.messages] == [None, [2]]


async def test_a_slow_commands_second_delivery_never_replaces_its_answer(host, discord, sqlite_url):
    bot = await host.start(sqlite_url)
    with locked(sqlite_url):
        call = await discord.command("invasion start", to=[bot.socket] * 2)
        await until(lambda: call.deferral)
    await bot.stop()
    board, note = call.messages
    assert "Defend" in str(board)
    assert "already done" in str(note)
    assert note["flags"] == 64


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit another process")
async def test_a_full_disk(host, discord, sqlite_url):
    import resource

    port = free_port()
    bot = await host.start(sqlite_url, KAIJUDEX_HTTP_PORT=port)
    assert "learned" in await answer_to_learn(discord, user=1)

    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    assert "Try again" in await answer_to_learn(discord, user=2)
    assert len(all_rows(sqlite_url)["monsters"]) == 1
    assert await get(port, "/healthz") == (503, '{"discord": true, "database": false}')

    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert "learned" in await answer_to_learn(discord, user=2)
    assert (await get(port, "/healthz"))[0] == 200


async def test_a_dropped_gateway_connection_is_resumed(host, discord, sqlite_url):
    bot = await host.start(sqlite_url)
    await answer_to_learn(discord, user=1)
    bot.socket.transport.abort()
    await discord.next_connection()
    assert "learned" in await answer_to_learn(discord, user=2)
    assert len(discord.identified) == 1


async def test_discords_own_errors(host, discord, sqlite_url):
    bot = await host.start(sqlite_url)
    for user, fault in enumerate([(429, 0), (500, 0)], 1):
        discord.faults.append(fault)
        assert "learned" in await answer_to_learn(discord, user)

    discord.faults.append((404, 10062))
    lost = await learn(discord, user=3)
    await until(lambda: not discord.faults)
    assert "already knows" in await answer_to_learn(discord, user=3)
    _, log = await bot.stop()
    assert lost.messages == []
    assert "no longer knows" in log
    assert "Traceback" not in log
