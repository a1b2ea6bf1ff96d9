"""PostgreSQL as hosts have it: late, restarted, pooled, read-only, full or frozen."""

import asyncio
import os
import re

import psycopg
import pytest
from sqlalchemy import make_url, text

from kaijudex.admin import schema
from kaijudex.settings import Settings
from tests.support.data import all_rows
from tests.support.host import get
from tests.support.postgres import Cluster, find_pgbouncer, free_port, through_pgbouncer

HEALTHY = 200, '{"discord": true, "database": true}'
NO_DATABASE = 503, '{"discord": true, "database": false}'


@pytest.fixture
def cluster(postgres_programs):
    with Cluster() as cluster:
        yield cluster


@pytest.fixture
def pooled_url(postgres_url):
    if not find_pgbouncer():
        give_up = pytest.fail if os.environ.get("TEST_REQUIRE_POSTGRES") else pytest.skip
        give_up("PgBouncer is not installed")
    with through_pgbouncer(postgres_url) as url:
        yield url


@pytest.fixture
def port():
    return free_port()


async def learn(discord, user, server=1):
    call = await discord.command("monster learn", user=user, server=server, attack="slash")
    return await call.answer()


def execute(url, statement):
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute(statement)


async def test_a_late_start_and_restarts_as_members_monitors_and_the_log_see_them(
    host, discord, cluster, port
):
    cluster.stop()
    bot = await host.spawn(cluster.url, KAIJUDEX_HTTP_PORT=port, KAIJUDEX_LOG_FORMAT="json")
    await bot.logs("Trying again in 1 s")
    assert await get(port, "/healthz") == (503, '{"discord": false, "database": false}')
    cluster.start()
    await discord.next_connection()
    assert "learned" in await learn(discord, user=1)

    cluster.stop()
    cluster.start()
    assert "learned" in await learn(discord, user=2)

    cluster.stop()
    apology = await learn(discord, user=3)
    assert "Try again" in apology
    assert await get(port, "/healthz") == NO_DATABASE

    cluster.start()
    assert "learned" in await learn(discord, user=3)
    assert await get(port, "/healthz") == HEALTHY
    assert 'name="/monster learn",outcome="unavailable"} 1' in (await get(port, "/metrics"))[1]

    _, log = await bot.stop()
    assert f'"reference": "{re.search(r"Reference ([0-9a-f]+)", apology)[1]}"' in log
    assert make_url(cluster.url).password not in log


@pytest.mark.parametrize("wrong", [{"password": "hunter2"}, {"database": "typo"}])
async def test_a_wrong_login_fails_at_once(host, cluster, wrong):
    url = make_url(cluster.url).set(**wrong).render_as_string(hide_password=False)
    code, log = await (await host.spawn(url)).exit()
    assert code == 1
    assert "Check the user, the password and the database's name" in log
    assert "hunter2" not in log


async def test_behind_pgbouncer_every_command_works(host, discord, pooled_url):
    async def play(user):
        answers = [await learn(discord, user, server=user % 8 + 1)]
        for name in ("monster show", "monster list", "leaderboard"):
            call = await discord.command(name, user=user, server=user % 8 + 1)
            answers.append(await call.answer())
        return answers

    bot = await host.start(pooled_url)
    played = await asyncio.gather(*map(play, range(100, 180)))
    _, log = await bot.stop()
    assert [answer for answers in played for answer in answers if "Reference" in answer] == []
    assert "Traceback" not in log
    assert len(all_rows(pooled_url)["monsters"]) == 80


def test_behind_pgbouncer_the_lock_timeout_holds_and_stays_ours(pooled_url):
    with schema.connect(Settings(database_url=pooled_url)) as database:
        schema.upgrade(database)
        with database.writing() as one, database.writing() as two, database.reading() as three:
            assert {db.scalar(text("SHOW lock_timeout")) for db in (one, two, three)} == {"15s"}
    with psycopg.connect(pooled_url) as neighbour:
        assert neighbour.execute("SHOW lock_timeout").fetchone() == ("0",)


async def test_a_read_only_database_is_an_outage_and_no_bug(host, discord, postgres_url, port):
    def set_read_only(value):
        name = make_url(postgres_url).database
        change = f"ALTER DATABASE {name} SET default_transaction_read_only = {value}"
        execute(postgres_url, f"BEGIN READ WRITE; {change}; COMMIT")

    set_read_only(True)
    bot = await host.start(postgres_url, KAIJUDEX_HTTP_PORT=port)
    assert "cannot use my database" in await learn(discord, user=1)
    assert "Grass" in await (await discord.command("pokedex pokemon", name="ivysaur")).answer()
    assert await get(port, "/healthz") == NO_DATABASE

    set_read_only(False)
    assert "learned" in await learn(discord, user=1)
    assert await get(port, "/healthz") == HEALTHY
    _, log = await bot.stop()
    assert "read-only transaction" in log
    assert "Traceback" not in log


async def test_a_full_disk_shows_even_if_a_small_row_still_fits(host, discord, postgres_url, port):
    execute(
        postgres_url,
        """
        CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
        CREATE TRIGGER no_room BEFORE INSERT ON monsters EXECUTE FUNCTION no_room()
        """,
    )
    await host.start(postgres_url, KAIJUDEX_HTTP_PORT=port)
    assert "cannot use my database" in await learn(discord, user=1)
    assert await get(port, "/healthz") == NO_DATABASE


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGSTOP")
async def test_a_frozen_server_leaves_no_command_check_or_signal_unanswered(
    host, discord, cluster, port
):
    bot = await host.start(f"{cluster.url}?connect_timeout=2", KAIJUDEX_HTTP_PORT=port)
    assert "learned" in await learn(discord, user=1)
    with psycopg.connect(cluster.url) as admin:
        # This check's thread is then in the middle of a statement when the server freezes.
        admin.execute("LOCK TABLE receipts")
        assert await get(port, "/healthz") == NO_DATABASE
        with cluster.frozen():
            show = await discord.command("monster show")
            assert await get(port, "/healthz") == NO_DATABASE
            assert "cannot use my database" in await show.answer()
            code, log = await bot.stop()
    assert code == 0
    assert "a thread that is stuck" in log
