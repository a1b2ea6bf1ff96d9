"""A first start, sharding, repeats and large work, in the real process."""

import asyncio
import json

from kaijudex.discord_ui.features import COMMANDS
from tests.support.data import BEATEN, all_rows
from tests.support.host import get, start_cold
from tests.support.postgres import free_port
from tests.support.stand_in import TOKEN


async def test_a_first_start_sets_up_the_database_and_asks_for_no_privileged_intent(
    host, discord, empty_url
):
    host.start_module = start_cold  # Here nothing is imported beforehand, as on a real host.
    bot = await host.start(empty_url, KAIJUDEX_LOG_LEVEL="debug")
    assert "Asia" in await (await discord.command("pokedex continent", name="asia")).answer()
    assert "out of date" in await (await discord.command("retired")).answer()
    assert "out of date" in await (await discord.click("retired:1")).answer()
    assert discord.identified[0]["intents"] == 1
    assert len(discord.commands) == len(COMMANDS)
    code, log = await bot.stop()
    assert code == 0
    assert "Invite it" in log
    assert TOKEN not in log
    assert "token-" not in log


async def test_an_interaction_delivered_twice_and_to_two_shard_processes_has_one_effect(
    host, discord, url
):
    bots = [await host.start(url, KAIJUDEX_SHARD_COUNT=2, KAIJUDEX_SHARD_IDS=n) for n in (1, 0)]
    assert [hello["shard"] for hello in discord.identified] == [[1, 2], [0, 2]]
    everywhere = [bot.socket for bot in bots] * 2

    battle = await discord.command("battle", file=BEATEN, to=everywhere)
    catch = await discord.command("catch", continent="Asia", to=everywhere)
    assert "beaten" in await battle.answer()
    assert "caught" in await catch.answer()

    await (await discord.command("invasion start")).answer()
    await (await discord.click("invasion.send:1:3:0:256", user=2)).answer()
    clicks = [await discord.click("invasion.strike:1:1:256:1", user=2, to=[b.socket]) for b in bots]
    assert ["already used" in await click.answer() for click in clicks].count(True) == 1

    assert [code for code, _ in await asyncio.gather(*(bot.stop() for bot in bots))] == [0, 0]
    rows = all_rows(url)
    assert [len(rows[table]) for table in ("battles", "monsters", "defender_attacks")] == [1, 1, 1]
    assert all(message.get("flags") for message in battle.messages if "beaten" not in str(message))


async def test_other_commands_are_served_during_a_million_name_battle(host, discord, sqlite_url):
    await host.start(sqlite_url)
    battle = await discord.command("battle", file=b"Gigan\nGodzilla\n" * 500_000)
    served = 0
    while not battle.answered.done():
        await (await discord.command("monster attacks")).answer()
        served += 1

    assert "1,000,000 arrivals" in await battle.answer()
    assert served > 3
    assert all_rows(sqlite_url)["battles"][0]["defeated"] == 500_000


async def test_a_program_of_ones_own_gets_the_token_logs_and_port_in_its_settings(
    host, discord, sqlite_url, tmp_path
):
    given = {"database_url": sqlite_url, "discord_token": TOKEN, "http_port": free_port()}
    given |= {"log_level": "debug", "log_format": "json", "backups_kept": 0}
    (tmp_path / "mine.py").write_text(
        "from kaijudex.discord_ui import create_bot\n"
        "from kaijudex.settings import Settings\n"
        f"create_bot(Settings(**{given!r})).run()\n"
    )
    host.start_module = start_cold
    bot = await host.start("sqlite:///unused", program=("mine",), DISCORD_TOKEN="")
    await (await discord.command("help")).answer()
    await bot.logs('"level": "debug"')
    assert json.loads(bot.log.splitlines()[0])["level"] == "info"
    assert "kaijudex_in_hand" in (await get(given["http_port"], "/metrics"))[1]
