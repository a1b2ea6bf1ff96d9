import discord
import pytest

from tests.support.club import Person
from tests.support.data import BEATEN


async def test_settings_survive_a_restart_and_show_times_as_timestamps(club, manager):
    assert "Europe/Berlin" in await manager.is_offered("manage settings", "time_zone", "berl")
    await manager.runs("manage settings", time_zone="Europe/Berlin · now 13:00", catches=1, hour=0)
    await club.restart()

    shown = await manager.runs("manage settings")

    assert shown.is_private
    for expected in ("Europe/Berlin: The day ends <t:", "catches: 1", "hour: 0", "daily: off"):
        assert expected in shown
    await club.member.runs("catch", continent="Asia")
    assert (await club.member.runs("catch", continent="Asia")).is_private


async def test_the_daily_invasions_home_is_where_it_is_turned_on(club, manager):
    everyone = club.guild.default_role
    bare = club.guild.create_text_channel(
        "bare", overwrites={everyone: discord.PermissionOverwrite(embed_links=False)}
    )
    warned = await Person(club.env, manager.actor, bare).runs("manage settings", daily=True)
    assert "I lack **Embed Links** in this channel" in warned

    moved = await manager.runs("manage settings", daily=True)
    assert f"Posted in <#{club.channel.id}>" in moved
    assert "I lack" not in moved


@pytest.mark.parametrize("quiet", [False, True])
async def test_quiet_hides_only_a_members_own_business(manager, member, friend, quiet):
    await manager.runs("manage settings", quiet=quiet)
    for attack in ("slash", "tornado"):
        assert (await member.runs("monster learn", attack=attack)).is_private == quiet
    own = {
        "catch": {"continent": "Asia"},
        "pokedex continent": {"name": "Asia"},
        "pokedex pokemon": {"name": "mew"},
        "pokedex world": {},
        "monster list": {},
        "monster attacks": {},
        "monster fight": {},
        "history list": {},
    }
    for name, options in own.items():
        assert (await member.runs(name, **options)).is_private == quiet, name
    day = await member.runs("today")
    assert (await member.presses(day, day.buttons[1])).is_private == quiet  # Train.
    shared = {
        "battle": {"file": BEATEN},
        "monster fight": {"opponent": friend.actor},
        "invasion start": {},
    }
    for name, options in shared.items():
        assert not (await member.runs(name, **options)).is_private, name


async def test_in_a_direct_message_the_user_is_the_manager(club, member):
    assert "catches: 5" in member.sees(await member.actor.user.slash("manage settings", catches=5))
    assert "catches: 3" in await club.manager.runs("manage settings")


async def test_an_offset_is_offered_and_shown_with_its_usual_sign(manager):
    assert await manager.is_offered("manage settings", "time_zone", "GMT+2") == ["Etc/GMT-2"]
    assert "UTC+2" in await manager.runs("manage settings", time_zone="Etc/GMT-2")
    assert await manager.is_offered("manage settings", "time_zone", "Narnia") == []


async def test_a_private_thread_that_the_bot_is_in_can_be_the_home(club, manager):
    channel = club.env.bot.get_channel(club.channel.id)
    made = await channel.create_thread(name="defence", type=discord.ChannelType.private_thread)
    await made.add_user(discord.Object(manager.id))
    (thread,) = club.channel.threads
    saved = manager.sees(await manager.actor.slash(thread, "manage settings", daily=True))
    assert f"Posted in <#{thread.id}>" in saved
