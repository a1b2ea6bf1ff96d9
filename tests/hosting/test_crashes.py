"""What the bot confirmed is stored, however it ends."""

import asyncio
from collections import Counter
from contextlib import suppress
from itertools import count
from random import Random

from tests.support.data import BEATEN, all_rows
from tests.support.host import until


async def keep_writing(discord, users, calls):
    """Each command is a new member's, so that its effect can be told from every other's."""
    with suppress(ConnectionError):
        for user in users:
            if user % 2:
                calls[user] = await discord.command("monster learn", user=user, attack="slash")
            else:
                calls[user] = await discord.command("battle", user=user, file=BEATEN)
            await calls[user].answer()


def confirmed(calls):
    said = {user: str(call.messages) for user, call in calls.items()}
    return {user for user, text in said.items() if "learned Slash" in text or "beaten" in text}


def stored_whole(url):
    """The members whose change is stored, having checked that none is half stored."""
    rows = all_rows(url)
    monsters, battles = rows["monsters"], rows["battles"]
    assert Counter(a["monster_id"] for a in rows["attacks"]) == {m["id"]: 2 for m in monsters}
    assert Counter(t["number"] for t in rows["battle_tallies"]) == {b["number"]: 3 for b in battles}
    assert len(rows["battle_files"]) == len(battles) == rows["servers"][0]["last_history_number"]
    sizes = (len(file["packed"]) + file["extra_bytes"] for file in rows["battle_files"])
    assert rows["servers"][0]["battle_bytes"] == sum(sizes)
    assert len(rows["receipts"]) == len(monsters) + len(battles)
    return {row["user_id"] for row in monsters + battles}


async def under_load(discord, users, calls):
    writers = [asyncio.create_task(keep_writing(discord, users, calls)) for _ in range(8)]
    await (await discord.command("help")).answer()
    already = len(confirmed(calls))
    await until(lambda: len(confirmed(calls)) > already)
    return writers


async def test_twenty_kills_lose_nothing_confirmed_and_leave_nothing_half_stored(
    host, discord, url
):
    rng, users, calls = Random(9), count(1), {}
    for _ in range(20):
        bot = await host.start(url)
        writers = await under_load(discord, users, calls)
        await asyncio.sleep(rng.uniform(0, 0.1))
        bot.process.kill()
        await bot.exit()
        for writer in writers:
            writer.cancel()

    assert len(confirmed(calls)) >= 20
    assert confirmed(calls) <= stored_whole(url)
    assert discord.registrations == 1


async def test_sigterm_under_load_answers_all_that_it_stored_and_exits_zero(host, discord, url):
    bot, calls = await host.start(url), {}
    writers = await under_load(discord, count(1), calls)
    for user in range(100_001, 100_401, 2):
        calls[user] = await discord.command("monster learn", user=user, attack="slash")
    await (await discord.command("help")).answer()
    in_flight = [calls[user] for user in range(100_001, 100_401, 2)]

    code, log = await bot.stop()
    for writer in writers:
        writer.cancel()

    assert code == 0, log
    assert "Traceback" not in log
    assert all(call.messages for call in in_flight)
    assert confirmed(calls) == stored_whole(url) >= set(range(100_001, 100_401, 2))
