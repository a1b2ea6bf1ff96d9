import re
from contextlib import closing
from dataclasses import replace

from kaijudex.services import open_store
from kaijudex.services.invasion import start_and_end
from tests.support.data import LOST, MANAGER
from tests.support.scenes.fights import duel
from tests.support.scenes.invasions import start_against, strike_once


async def test_history_pages_for_anyone_and_after_a_restart(club, member, friend):
    assert "Nothing yet" in await member.runs("history list")
    for _ in range(11):
        await member.runs("battle", file=LOST)
    challenge = await friend.runs("monster fight", opponent=club.manager.actor)
    await club.manager.presses(challenge, "Accept")
    page = await member.runs("history list")
    assert "`#12`" in page
    assert "`#3`" in page
    assert "`#2`" not in page
    assert page.buttons == ["Older"]

    await club.restart()
    await friend.presses(page, "Older")
    assert "`#2`" in page
    assert "`#3`" not in page
    assert page.buttons == ["Newer"]
    await friend.presses(page, "Newer")
    assert "`#12`" in page
    assert "`#11`" not in await member.runs("history list", member=friend.actor)
    assert "Fight #12" in await member.runs("history show", id=12)
    assert await member.is_offered("history show", "id", "2") == [2, 1]


async def test_stats_have_a_described_chart_and_deleting_needs_the_author(member, friend, manager):
    await member.runs("battle", file="🦖\nMothra".encode())
    stats = await friend.runs("history stats")
    assert "Key: (1) 🦖" in stats
    assert stats.files["stats.png"][:4] == b"\x89PNG"
    assert "guardians won 1" in stats.message.attachments[0].description
    assert "Manage Server" in await friend.runs("history delete", id=1)
    question = await manager.runs("history delete", id=1)
    assert "Manage Server" in await friend.forges(stats, "history.delete:1")
    assert "Deleted #1" in await manager.presses(question, "Delete")


async def test_deleting_asks_first_and_in_private(club, member):
    await member.runs("battle", file=b"Rudeword")
    await member.presses(await member.runs("history delete", id=1), "Cancel")
    question, again = [await member.runs("history delete", id=1) for _ in range(2)]
    assert question.is_private
    assert "Battle lost to Rudeword" in question
    await club.restart()
    assert "Rudeword" not in await member.presses(question, "Delete")
    assert "has no #1" in await member.presses(again, "Delete")


async def test_pages_keep_their_kind_and_fall_back_to_the_newest(member):
    for _ in range(11):
        await member.runs("battle", file=b"Gigan")
    await member.runs("monster learn", attack="tornado")
    await member.runs("monster fight")
    page = await member.runs("history list", kind="battles")
    await member.presses(await member.runs("history delete", id=1), "Delete")
    await member.presses(page, "Older")
    assert "`#11`" in page
    assert "`#12`" not in page
    assert "Nothing yet" in await member.runs("history list", kind="invasions")


async def test_a_suggestions_label_works_as_input(club, member, monkeypatch):
    await member.runs("battle", file=b"7 Heads")
    (choice,) = await member.actor.autocomplete(club.channel, "history show", "id", "")
    assert await member.is_offered("history show", "id", choice["name"]) == [1]
    # The simulator would stop text in an integer option before the bot saw it.
    monkeypatch.setattr("simcord.interactions.validate_option_value", lambda _, __, value: value)
    assert "entry's number" in await member.runs("history show", id="latest")
    assert "Battle #1" in await member.runs("history show", id=choice["name"])
    assert "`#1`" in await member.runs("history delete", id=choice["name"])


async def test_fights_and_invasions_name_their_members(club, member, friend):
    one, other = (replace(MANAGER, server_id=club.guild.id, user_id=p.id) for p in (member, friend))
    with closing(open_store(club.settings)) as store:
        fight = duel(store, one, other)
        strike_once(store, other, start_against(store, "normal", hp=20, starter=one))
        start_and_end.retreat(store, one, is_confirmed=True)
    page = await member.runs("history list")
    winner = ("member", "friend")[fight.bout.winner]
    assert f"{winner}'s Minilla beat" in page
    assert "ended in a retreat" in page
    assert "1 defender" in page

    invasion = await member.picks(page, "Open one", page.controls[0]["options"][0]["label"])
    assert invasion.is_private
    assert "Defenders: friend · " in invasion
    assert "arrival" not in invasion
    assert "Step 1 of" in await member.presses(invasion, "Replay")


async def test_spars_are_listed_only_under_fights(member, friend):
    await friend.presses(await member.runs("monster fight", opponent=friend.actor), "Accept")
    for _ in range(10):
        await member.runs("monster fight")

    for whose in ({}, {"member": member.actor}):
        listed = await member.runs("history list", **whose)
        assert re.findall(r"`#(\d+)`", listed.text) == ["1"]
        assert "Older" not in listed.buttons
        fights = await member.runs("history list", kind="fights", **whose)
        assert fights.text.count("↳ Spar") == 10
        assert "↳ Challenge" in await member.presses(fights, "Older")
    assert await member.is_offered("history show", "id", "") == [1]
    assert await member.is_offered("history show", "id", "2") == [2, 1]
