"""The commands are registered when they change, and only then."""

import asyncio
import copy

import pytest
from discord import Client, Intents, app_commands

from kaijudex.discord_ui.runtime.client import CommandTree
from kaijudex.discord_ui.runtime.registration import CommandTranslator, changed_commands
from tests.support.stand_in.payloads import as_registered


async def as_discord_has_them(tree):
    sent = [await c.get_translated_payload(tree, CommandTranslator()) for c in tree.get_commands()]
    return [as_registered(copy.deepcopy(each), 1) for each in sent]


@pytest.fixture
def tree():
    @app_commands.command(description="For admins alone.")
    @app_commands.default_permissions()
    async def locked(interaction, number: app_commands.Range[int, 0] = 1): ...

    tree = CommandTree(Client(intents=Intents(guilds=True)))
    tree.add_command(locked)
    return tree


async def test_discords_own_spelling_is_no_change(tree):
    registered = await as_discord_has_them(tree)
    for command in registered:
        command["contexts"].reverse()
        del command["nsfw"]
        if not command["options"]:
            del command["options"]
    assert await changed_commands(tree, registered) == []


@pytest.mark.parametrize(
    ("name", "difference"),
    [
        ("manage", {"default_member_permissions": None}),
        ("manage", {"default_member_permissions": "8"}),
        ("help", {"default_member_permissions": "0"}),
        ("locked", {"default_member_permissions": None}),
        ("locked", {"options": [{"name": "number", "type": 4, "description": "…"}]}),
        ("help", {"integration_types": [0, 1]}),
        ("help", {"contexts": None}),
        ("help", {"description": "Old."}),
        ("help", {"description_localizations": {"fr": "Ancien."}}),
    ],
)
async def test_a_difference_is_noticed(tree, name, difference):
    registered = [
        c | difference if c["name"] == name else c for c in await as_discord_has_them(tree)
    ]
    assert await changed_commands(tree, registered) == [name]


async def test_every_process_learns_the_ids_even_if_discord_fails_at_first(
    host, discord, sqlite_url
):
    discord.fail("PUT /commands", 503)
    bots = [
        await host.start(sqlite_url, KAIJUDEX_SHARD_COUNT=2, KAIJUDEX_SHARD_IDS=shard)
        for shard in (1, 0)
    ]
    await bots[1].logs("Registered")
    (help_id,) = (command["id"] for command in discord.commands if command["name"] == "help")

    async def links_to_help(bot):
        call = await discord.click("retired:1", to=[bot.socket])
        return f"</help:{help_id}>" in await call.answer()

    async with asyncio.timeout(60):
        for bot in bots:
            while not await links_to_help(bot):  # noqa: ASYNC110
                await asyncio.sleep(0.2)
    assert discord.registrations == 1


def test_the_stand_in_ignores_a_translation_that_equals_the_default():
    choice = {"name": "Normal", "name_localizations": {"fr": "Normal", "ja": "ノーマル"}}
    (option,) = as_registered({"options": [{"choices": [choice]}]}, 1)["options"]
    assert option["choices"][0]["name_localizations"] == {"ja": "ノーマル"}
