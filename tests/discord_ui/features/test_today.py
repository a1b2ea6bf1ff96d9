from kaijudex.discord_ui.framework.text import GAP
from kaijudex.rules.species import Species
from tests.discord_ui.features.test_trades import propose
from tests.support.scenes.invasions import (
    make_alike,
    run_schedule,
    strike_four_times,
    turn_daily_on,
)
from tests.support.scenes.monsters import actor_of, import_pokedex
from tests.support.scenes.sightings import appear


async def test_a_newcomer_does_the_day_from_help(member):
    day = await member.presses(await member.runs("help"), "What is left today")
    assert day.is_private
    assert "**3 catches** are left" in day
    assert "**5 fights** still give exp" in day
    for _ in range(3):
        assert "You caught" in await member.presses(day, "Catch")
    trained = await member.presses(day, "Train")
    assert "of 5 spars" in trained
    assert "knew only Wait, so it learned" in trained
    done = await member.presses(trained, "What is left today")
    assert "No catches are left" in done
    assert "No more fights give exp" in done
    board = await member.presses(done, "Start an invasion")
    assert not board.is_private
    assert done.buttons == ["Start an invasion"] != (await member.runs("today")).buttons


async def test_a_day_without_sightings_has_one_gap_before_its_end(member):
    *_, gap, end = (await member.runs("today")).text.split("\n")
    assert gap == GAP
    assert end.startswith("A new day begins")


async def test_each_thing_that_waits_has_its_button(member, friend, manager, gift):
    gift(member, "weedle", attacks=["tornado"], exp=40)
    gift(friend, "mew", attacks=["slash"])
    gift(friend, "onix")
    await friend.runs("monster fight", opponent=member.actor)
    await propose(friend, member, "Onix", "Weedle")
    await manager.runs("invasion start")
    assert (await manager.runs("today")).buttons[:-1] == ["Catch", "Train", "Play here every day"]

    assert "2. You **challenge** member" in await friend.runs("today")
    day = await member.runs("today")
    assert "1. friend offers you **Onix** for Weedle" in day
    _, _, defend, evolve, offer, challenge = day.buttons
    assert "Send Weedle" in (await member.presses(day, defend)).buttons
    posted = await member.presses(day, challenge)
    assert not posted.is_private
    assert not posted.message.content
    assert "wins in" in await member.presses(posted, "Accept")
    assert "Accept" in (await member.presses(day, offer)).buttons
    assert "evolved into Kakuna" in await member.presses(day, evolve)

    assert "Kakuna has become another species" in await member.presses(day, offer)
    assert "is over" in await member.presses(day, challenge)
    assert (await member.runs("today")).buttons == ["Catch", "Train Kakuna", defend]


async def test_the_nearest_goal_is_named_and_has_its_button(club, member, gift):
    world = [Species(name, "bug", ("Asia",)) for name in ("ant", "bee", "moth")]
    world.append(Species("grub", "bug", ("Asia",), evolves_into=("moth",)))
    import_pokedex(club.env.bot.dispatcher.store, world, club.guild.id)
    assert "Next goal" not in await member.runs("today")

    gift(member, "ant", exp=10)
    day = await member.runs("today")
    assert "Next goal: **Ant** gains a star after 30 more exp." in day
    assert day.buttons[:3] == ["Catch", "Train Ant", "Start an invasion"]

    gift(member, "bee")
    day = await member.runs("today")
    assert "Next goal: 2 more species complete **Asia**." in day
    assert "Catch in Asia" in day.buttons

    gift(member, "grub", exp=35)
    day = await member.runs("today")
    assert "Next goal: **Grub** can evolve after 5 more exp." in day
    assert "Evolve Grub" in (await member.presses(day, "Train Grub")).buttons


async def test_one_who_comes_late_is_told_of_the_prize_that_waits(club, member, friend):
    store, now, server = club.env.bot.dispatcher.store, club.env.now(), club.guild.id
    turn_daily_on(store, now, server, hour=now.hour, home_channel_id=club.channel.id)
    id = run_schedule(store, now, server).id
    make_alike(store, server, id, "normal", hp=1)
    assert "🎁" not in await friend.runs("today")
    strike_four_times(store, actor_of(club, member), id)
    assert "1 wave beaten (goal 1). 🎁 Your first strike" in await friend.runs("today")
    assert "🎁" not in await member.runs("today")


async def test_more_than_a_row_holds_are_counted(member, gift):
    for _ in range(7):
        gift(member, "weedle", exp=40)
    day = await member.runs("today")
    assert day.text.count("can evolve") == len(day.buttons[3:]) == 5
    assert "and 2 more" in day


async def test_sightings_of_one_type_are_told_apart(club, member):
    for name in ("magmar", "charmander"):
        appear(club.env.bot.dispatcher.store, name, club.env.now(), club.guild.id, club.channel.id)
    day = await member.runs("today")
    marks = [one["emoji"]["name"] for one in day.controls if one["label"] == "Name it: Fire"]
    assert marks == ["1️⃣", "2️⃣"]
    assert "1️⃣ A **wild creature**: Fire, from Antarctica" in day
    assert "2️⃣ A **wild creature**: Fire, from Asia" in day
