"""The daily invasion's post by the real process."""

from datetime import UTC, datetime

import pytest
from sqlalchemy import select, update

from kaijudex.rules.settings import ChannelProblem
from kaijudex.storage import invasion as invasions
from kaijudex.storage import servers
from kaijudex_db.models import Server
from tests.support.data import all_rows
from tests.support.host import until
from tests.support.scenes.invasions import turn_daily_on
from tests.support.stand_in import payloads

MAX_REQUESTS_A_SECOND = 50


@pytest.fixture
def url(sqlite_url):
    return sqlite_url


def home(discord, store, server):
    """The channel of a server whose daily invasion is due."""
    channel = discord.channel(server)
    discord.servers[server] = payloads.GRANTED
    turn_daily_on(store, datetime.now(UTC), server, hour=0, home_channel_id=channel.id)
    return channel


def attempts(discord):
    return [(status, at) for method, _, status, at in discord.requests if method == "POST"]


def open_daily(db, server):
    return invasions.open_one(db, server, is_daily=True)


def read(store, query, server):
    with store.reading_ungated() as db:
        return query(db, server)


async def test_two_shard_processes_post_once_in_each_server_or_say_why_not(
    host, discord, store, url
):
    on_either_shard = ((n % 2 << 22) + n for n in range(1, 9))
    no_embeds, no_files, gone, refused, *others = (
        home(discord, store, id) for id in on_either_shard
    )
    no_embeds.denied = {"embed_links"}
    no_files.denied = {"attach_files"}
    gone.is_deleted = True
    discord.fail(f"POST /channels/{refused.id}/", 403, 50001)

    bots = [await host.spawn(url, KAIJUDEX_SHARD_COUNT=2, KAIJUDEX_SHARD_IDS=n) for n in (0, 1)]
    await until(lambda: len(attempts(discord)) == 7 and len(all_rows(url)["invasions"]) == 5)
    for bot in bots:
        assert "ERROR" not in bot.log

    assert sorted(status for status, _ in attempts(discord)) == [200] * 5 + [403, 404]
    assert all("Daily invasion" in channel.posts[0].text for channel in (no_files, *others))
    assert list(others[0].posts[0].files) == ["picture.png"]
    assert no_files.posts[0].files == {}
    times = [at for _, at in attempts(discord)]
    assert len(times) / (max(times) - min(times)) < MAX_REQUESTS_A_SECOND
    off = [read(store, servers.settings_of, c.server) for c in (no_embeds, refused, gone)]
    assert not any(settings.daily for settings in off)
    problems = [ChannelProblem.FORBIDDEN, ChannelProblem.FORBIDDEN, ChannelProblem.CHANNEL_GONE]
    assert [settings.daily_problem for settings in off] == problems
    assert len(all_rows(url)["invasions"]) == 5


async def test_channels_that_hang_or_are_limited_hold_up_no_other_post(host, discord, store, url):
    """There are more of them than are posted to at once."""
    channels = [home(discord, store, server) for server in range(1, 17)]
    for hanging, limited in zip(channels[:7], channels[7:14], strict=True):
        discord.hang(f"POST /channels/{hanging.id}/")
        discord.rate_limit(f"POST /channels/{limited.id}/", seconds=90)

    bot = await host.start(url)
    await until(lambda: all(channel.posts for channel in channels[14:]))

    assert not any(channel.posts for channel in channels[:14])
    code, log = await bot.stop()
    assert (code, "ERROR" in log) == (0, False)


async def test_a_kill_before_the_post_and_one_after_it_leave_one_post(host, discord, store, url):
    channel = home(discord, store, server=1)

    async def start_as_the_claim_lapses():
        with store.writing_locked(1) as db:
            db.execute(update(Server).values(daily_check_at=datetime.now(UTC)))
        return await host.start(url)

    async def kill(bot):
        bot.process.kill()
        await bot.exit()

    discord.rate_limit("POST /channels/", seconds=100)
    bot = await host.start(url)
    await until(lambda: attempts(discord))
    await kill(bot)
    assert channel.posts == []

    discord.rate_limit("POST /channels/", seconds=1)
    bot = await start_as_the_claim_lapses()
    await until(lambda: len(attempts(discord)) == 2)
    with store.writing_locked(1):  # So that it cannot record the post.
        await until(lambda: channel.posts)
        await kill(bot)
    assert read(store, open_daily, 1).board is None

    await start_as_the_claim_lapses()
    await until(lambda: read(store, open_daily, 1).board)

    (post,) = channel.posts
    assert read(store, open_daily, 1).board == (channel.id, post.id)
    assert len(all_rows(url)["invasions"]) == 1
    with store.reading_ungated() as db:
        assert db.scalar(select(Server.daily_check_at)) > datetime.now(UTC)


async def test_a_private_thread_without_the_bot_is_refused_as_home(host, discord, sqlite_url):
    await host.start(sqlite_url)
    thread = discord.channel(id=500)
    thread.is_thread = thread.is_private = True
    refused = await discord.command("manage settings", daily=True, where=thread)
    assert "Mention me here" in await refused.answer()
    assert "daily: off" in await (await discord.command("manage settings", where=thread)).answer()
