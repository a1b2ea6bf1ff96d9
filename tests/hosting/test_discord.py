"""Discord's rate limits, deadline and slow downloads, which simcord does not have."""

from tests.support.data import BEATEN
from tests.support.host import until
from tests.support.stand_in import Upload

PHOTO = b"\xff\xd8\xff\xe0\x00\x10JFIF\x00".ljust(3_500_000, b"\x00")


async def test_a_global_rate_limit_during_a_name_lookup_stops_no_later_request(
    host, discord, sqlite_url
):
    bot = await host.start(sqlite_url)
    for user in (5, 6):
        await (await discord.command("battle", file=BEATEN, user=user)).answer()
    await bot.stop()  # It forgets the names.
    await host.start(sqlite_url)
    discord.deadline = 3
    discord.nicknames = {5: "Serizawa", 6: "Emiko"}

    discord.rate_limit("GET /members/5", seconds=2.5, is_global=True)
    assert "<@5>" in await (await discord.command("history show", id=1)).answer()
    await until(lambda: [r.status for r in discord.requests if "/members/5" in r.path][1:] == [200])

    assert "Emiko" in await (await discord.command("history show", id=2)).answer()
    assert "Serizawa" in await (await discord.command("history show", id=1)).answer()


async def test_a_wrong_file_that_is_slow_to_download_is_refused_in_private(
    host, discord, sqlite_url
):
    await host.start(sqlite_url)
    discord.deadline = 3
    call = await discord.command("battle", file=Upload(PHOTO, "holiday.jpg", seconds=1.3))
    assert "is an image" in await call.answer()
    assert call.deferral
    assert [message.is_private for message in call.shown if "is an image" in message.text] == [True]
