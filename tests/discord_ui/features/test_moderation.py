import json

import discord

from kaijudex.discord_ui.features import CONTROLS
from tests.support.data import all_rows
from tests.support.surface import required_options, slash_commands

MANAGE = {name[1:]: command for name, command in slash_commands().items() if "/manage " in name}


async def test_every_command_and_button_refuses_a_plain_member(club, member, friend, sqlite_url):
    await friend.runs("monster create", name="Asia")
    group = club.env.bot.tree.get_command("manage")
    assert group.default_permissions == discord.Permissions(manage_guild=True)
    club.unhide("manage")
    bait = await member.runs("leaderboard")
    before = all_rows(sqlite_url)

    replies = [await member.runs("manage settings", quiet=True)]
    for name, command in MANAGE.items():
        replies.append(await member.runs(name, **required_options(command, friend)))
    actions = [action for action in CONTROLS if action.startswith("manage.")]
    assert actions
    for action in actions:
        replies.append(await member.forges(bait, f"{action}:{friend.id}"))

    for reply in replies:
        assert "Manage Server" in reply
        assert reply.is_private
    assert all_rows(sqlite_url) == before


async def test_a_block_stops_every_command_and_button_but_privacy(club, manager, member, friend):
    await member.runs("catch", continent="Asia")
    bait = await friend.runs("leaderboard")
    assert "member" in bait
    await manager.runs("manage block", member=member.actor)

    for name, command in slash_commands().items():
        if not name.startswith(("/privacy", "/manage")):
            reply = await member.runs(name[1:], **required_options(command, friend))
            assert "blocked you" in reply, name
    for custom_id in (
        "monster.catch:0",
        "fight.spar:0",
        "fight.train:0",
        "sighting.name:1",
        "invasion.defend:1",
        "leaderboard.page:0:0",
    ):
        assert "blocked you" in await member.forges(bait, custom_id)
    assert "Nobody has scored" in await friend.runs("leaderboard")
    assert "Blocked: member" in await manager.runs("manage settings")

    export = await member.runs("privacy export")
    assert len(json.loads(export.files["kaijudex-data.json"])["blocks"]) == 1
    assert "deleted" in await member.presses(await member.runs("privacy delete"), "Delete my data")
    assert "blocked you" in await member.runs("catch", continent="Asia")

    await manager.runs("manage unblock", member=member.actor)
    assert not (await member.runs("catch", continent="Asia")).is_private
    assert "not blocked" in await manager.runs("manage unblock", member=member.actor)


async def test_a_manager_cannot_be_blocked(club, manager):
    for other in (manager, club.join("deputy", club.role)):
        assert "cannot be blocked" in await manager.runs("manage block", member=other.actor)


async def test_reset_asks_first_and_clears_one_member(club, manager, member, friend):
    for person in (member, friend):
        await person.runs("catch", continent="Asia")
    question = await manager.runs("manage reset", member=member.actor)
    assert not (await member.runs("monster show")).is_private
    await club.restart()

    await manager.presses(question, "Reset")

    assert "no monster" in await member.runs("monster show")
    ranking = await friend.runs("leaderboard")
    assert "friend" in ranking
    assert "member" not in ranking


async def test_a_rename_reaches_history_a_challenge_and_the_open_invasion(
    club, manager, member, friend, sqlite_url
):
    await member.runs("monster create", name="Rude")
    await member.runs("monster learn", attack="tornado")
    await member.runs("monster fight")
    await member.runs("monster fight", opponent=friend.actor)
    panel = await member.presses(await member.runs("invasion start"), "Defend")
    await member.presses(panel, "Send Rude")
    await member.runs("monster rename", monster="Rude", name="Rude Too")
    offered = await manager.is_offered("manage rename", "monster", "ru", member=member.actor)
    assert offered == ["Rude", "Rude Too"]
    typo = await manager.runs("manage rename", member=member.actor, monster="Zzz", name="Rex")
    assert "No monster of theirs" in typo

    await manager.runs("manage rename", member=member.actor, monster="Rude Too", name="Rex")

    assert "rude" not in repr(all_rows(sqlite_url)).lower()
    assert "Rex" in await friend.runs("history show", id=1)


async def test_a_gift_is_announced_unless_the_server_is_quiet(club, manager, member):
    gift = await manager.runs("manage give", member=member.actor, species="mew", shiny=True)
    assert "A gift: a shiny Mew!" in gift
    assert (gift.is_private, gift.message.content) == (False, f"<@{member.id}>")
    assert "Shiny" in await member.presses(gift, "See Mew")

    await manager.runs("manage settings", quiet=True)
    gift = await manager.runs("manage give", member=member.actor, species="abra")
    assert "only you see this" in gift
    assert (gift.is_private, gift.message.content or None) == (True, None)
    assert "Abra" in await member.runs("monster list")
