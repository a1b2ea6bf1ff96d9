"""`server list` shows which servers have removed the bot."""

from contextlib import closing
from types import SimpleNamespace

from kaijudex.discord_ui import create_bot
from kaijudex.discord_ui.runtime.client import check_servers
from kaijudex.settings import Settings
from tests.support.club import open_club
from tests.support.programs import kaijudex


def removed(url):
    servers = kaijudex("server", "list", "--json", url=url).json["servers"]
    return {server["id"] for server in servers if server["bot_removed_at"]}


async def test_a_removal_and_a_return_show_at_once(sqlite_url):
    async with open_club(sqlite_url) as club:
        await club.member.runs("monster create", name="Rex")
        guild = club.env.bot.get_guild(club.guild.id)
        for event, is_removed in (("guild_remove", True), ("guild_join", False)):
            club.env.bot.dispatch(event, guild)
            await club.env.settle()
            listed = kaijudex("server", "list", url=sqlite_url).out
            assert ("removed the bot by 20" in listed) == is_removed


async def test_a_removal_while_the_bot_was_off_shows_after_its_start(sqlite_url):
    kaijudex("monster", "create", "Rex", "--server", 5, "--user", 6, url=sqlite_url)
    assert removed(sqlite_url) == set()
    async with open_club(sqlite_url):
        assert removed(sqlite_url) == {5}


async def test_each_process_judges_only_its_own_shards_and_never_direct_messages(url):
    stays, gone, on_the_other_shard, user = (number << 22 for number in (2, 4, 5, 6))
    for server in (0, stays, gone, on_the_other_shard, user):
        kaijudex("monster", "create", "Rex", "--server", server, "--user", user, url=url)

    async def after_a_start(shard, *joined):
        settings = Settings(database_url=url, shard_count=2, shard_ids=(shard,))
        with closing(create_bot(settings).dispatcher) as dispatcher:
            dispatcher.client = SimpleNamespace(guilds=[SimpleNamespace(id=id) for id in joined])
            await check_servers(dispatcher)
        return removed(url)

    assert await after_a_start(0, stays) == {gone}
    assert await after_a_start(1) == {gone, on_the_other_shard}
    assert await after_a_start(0, stays, gone) == {on_the_other_shard}
