import pytest

from kaijudex.rules.species import Species
from kaijudex.services import catching
from tests.support.scenes.monsters import import_pokedex


@pytest.fixture
def one_species(club):
    weedle = Species("weedle", "bug", ("Asia",))
    import_pokedex(club.env.bot.dispatcher.store, [weedle], club.guild.id)


@pytest.mark.usefixtures("one_species")
async def test_catching_repeats_and_giving_one_up(member):
    first = await member.runs("catch", continent="asia")
    assert "You caught Weedle!" in first
    assert "**Common** ★" in first
    assert "New in your Pokédex" in first
    assert first.buttons == ["Catch again", "Choose attacks", "Spar", "Album"]

    second = await member.presses(first, "Catch again")
    assert "Weedle 2 is now active" in await member.presses(second, "Make active")
    given_up = await member.presses(second, "Give it up: +5 exp for Weedle")
    assert "member's Weedle: +5 exp" in given_up
    assert "📌 active" in given_up

    last = await member.presses(given_up, "Catch again")
    assert "More catches <t:" in last
    assert "Catch again" not in last.buttons
    assert "<t:" in await member.presses(first, "Catch again")


@pytest.mark.usefixtures("one_species")
async def test_a_public_button_never_changes_another_members_monster(member, friend, gift):
    gift(member, "weedle")
    repeat = await member.runs("catch", continent="Asia")
    for label in [one for one in repeat.buttons[1:] if one not in ("Spar", "Album")]:
        answer = await friend.presses(repeat, label)
        assert answer.is_private
        assert "do not have that monster" in answer
    assert "friend has 1 of 1" in await friend.presses(repeat, "Catch again")
    assert "friend's **Weedle**" in await friend.presses(repeat, "Spar")
    assert "2 monsters" in await member.runs("monster list")


@pytest.mark.usefixtures("one_species")
async def test_a_shiny_catch_says_so_and_is_not_offered_to_give_up(member, gift, monkeypatch):
    gift(member, "weedle")
    monkeypatch.setattr(catching, "draw_shiny", lambda _rng: True)
    caught = await member.runs("catch", continent="Asia")
    assert "You caught a shiny Weedle!" in caught
    assert "Give it up" not in repr(caught)
