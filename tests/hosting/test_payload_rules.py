"""The stand-in and the simulated club refuse what the real Discord would."""

import aiohttp
import discord
import pytest

from tests.support.club import open_club
from tests.support.stand_in import StandIn

MENU = {"type": 3, "custom_id": "menu", "min_values": 0, "required": True}
SIGNED = "https://cdn.discordapp.com/attachments/1/2/a.png?ex=65d903de&is=65c68ede&hm=24&"


@pytest.mark.parametrize(
    ("answer", "statuses"),
    [
        ({"type": 4, "data": {"components": [{"type": 1, "components": [MENU]}]}}, [400, 400]),
        ({"type": 4, "data": {"embeds": [{"thumbnail": {"url": SIGNED}}]}}, [400, 400]),
        ({"type": 9, "data": {"custom_id": "form", "components": []}}, [200, 400]),
    ],
)
async def test_the_stand_in_refuses(answer, statuses):
    async with StandIn() as stand_in:
        for status in statuses:
            sent = (await stand_in.command("help")).payload
            url = f"http://{stand_in.address}/interactions/{sent['id']}/{sent['token']}/callback"
            async with aiohttp.request("POST", url, json=answer) as response:
                assert response.status == status
        assert len(stand_in.rules.faults) == statuses.count(400)


async def test_a_fault_fails_any_test_of_the_club(sqlite_url):
    async def post():
        async with open_club(sqlite_url) as club:
            channel = club.env.bot.get_channel(club.channel.id)
            await channel.send(embed=discord.Embed().set_image(url=SIGNED))

    with pytest.raises(AssertionError, match="would stop showing"):
        await post()
