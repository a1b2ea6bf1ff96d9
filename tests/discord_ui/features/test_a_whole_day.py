"""A day in the sample world, for a member who comes first and one who comes late."""

from datetime import timedelta

import pytest

from kaijudex.rules.invasion.state import EXP_A_WAVE, FIRST_STRIKE_EXP
from tests.support.data import ROOT, all_rows
from tests.support.scenes.invasions import make_alike, run_schedule, turn_daily_on
from tests.support.scenes.sightings import appear
from tests.support.walk import Walk


@pytest.fixture
async def invasion(club, manager):
    """The daily one, with a sighting beside it."""
    world = (ROOT / "data/lantern-isles.zip").read_bytes()
    await manager.presses(await manager.runs("pokedex import", file=world), "Replace")
    store, now, server = club.env.bot.dispatcher.store, club.env.now(), club.guild.id
    turn_daily_on(store, now, server, hour=now.hour, home_channel_id=club.channel.id)
    appear(store, "Wicklet", now, server, club.channel.id)
    return run_schedule(store, now, server)


async def test_both_have_a_part_and_the_metrics_count_it(
    club, member, friend, invasion, sqlite_url
):
    assert {one.name for one in invasion.invaders} <= {"Snuffer", "Rustjaw", "Dredgeling"}
    make_alike(club.env.bot.dispatcher.store, club.guild.id, invasion.id, "Murk", hp=1)
    counted = Walk(club).answered
    for person, strikes in ((member, 4), (friend, 1)):
        day = await person.runs("today")
        form = await person.presses(day, "Name it: Ember")
        assert "caught" in person.sees(await person.actor.submit_modal(form, {"name": "wicklet"}))
        panel = await person.presses(day, f"Defend {invasion.continent}")
        await person.presses(panel, "Send Wicklet")
        for _ in range(strikes):
            await person.presses(panel, panel.buttons[0])
        assert "You won" in panel
    assert counted >= {"/today", "sighting.name", "sighting.answer", "invasion.strike"}

    club.env.bot.schedule.stop()  # Or it would make up every round of the day.
    club.env.backend.advance_clock(timedelta(days=1).total_seconds())
    assert (await friend.runs("today")).buttons[1].startswith("Train ")
    earned = [score["exp"] for score in all_rows(sqlite_url)["scores"]]
    assert earned == [FIRST_STRIKE_EXP + EXP_A_WAVE] * 2


async def test_a_plan_names_each_invader_once(club, member, gift, invasion):
    """The world has three, so a wave of four repeats one."""
    make_alike(club.env.bot.dispatcher.store, club.guild.id, invasion.id, "Moss", hp=9)
    gift(member, "Wicklet")
    panel = await member.presses(await member.runs("invasion show"), "Defend")
    names = ", ".join(dict.fromkeys(one.name for one in invasion.invaders))
    assert f"+1 a strike on {names}." in panel


async def test_deleting_ones_data_brings_no_second_training(member):
    for expected in ("**5 fights** still give exp", "No more fights give exp"):
        await member.runs("monster learn", attack="tornado")
        day = await member.runs("today")
        assert expected in day
        if "Train Minilla" in day.buttons:
            await member.presses(day, "Train Minilla")
        await member.presses(await member.runs("privacy delete"), "Delete my data")
