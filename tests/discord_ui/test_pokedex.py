import pytest

from tests.support.data import ONE_BUG


async def test_asia_from_the_first_command_with_pages_that_survive_a_restart(club, member, friend):
    page = await member.runs("pokedex continent", name="Asia")
    assert "**50 Pokémon**\nwater 8, bug 5" in page
    assert "ivysaur" in page
    assert not (page.is_private)
    await club.restart()
    await friend.presses(page, "Next")
    assert "Page 2 of 3" in page
    assert "ivysaur" not in page
    await friend.presses(page, "Previous")
    assert "ivysaur" in page


async def test_lookups(member):
    assert "Lives in: Asia, Antarctica" in await member.runs("pokedex pokemon", name="IVYSAUR")
    water = await member.runs("pokedex type", name="water")
    assert "Page 2 of 2" in await member.presses(water, "Next")
    assert "Grass · **2**" in await member.runs("pokedex count", names="ivysaur, bulbasaur")
    route = await member.runs("pokedex route", names="ivysaur, bulbasaur")
    assert "2 continents will do, and no fewer" in route
    world = await member.runs("pokedex world")
    assert "largest 12 of 16 types" in world.message.attachments[0].description


@pytest.mark.parametrize(
    ("command", "option", "typed", "best"),
    [
        ("pokedex continent", "name", "asai", "Asia"),
        ("catch", "continent", "eur", "Europe"),
        ("pokedex pokemon", "name", "pikachoo", "pikachu"),
        ("pokedex type", "name", "fier", "fire"),
        ("pokedex route", "names", "mew, charzard", "mew, charizard"),
        ("monster learn", "attack", "torndo", "tornado"),
    ],
)
async def test_a_typo_is_completed_and_if_sent_is_refused_privately(
    member, command, option, typed, best
):
    assert (await member.is_offered(command, option, typed))[0] == best
    reply = await member.runs(command, **{option: typed})
    assert f"Did you mean “{best.split()[-1]}”" in reply
    assert reply.is_private


async def test_the_views_mark_what_the_member_has_caught(manager, member, friend):
    await manager.presses(
        await manager.runs("pokedex import", file=ONE_BUG + b"\nmew,bug,Peru"), "Import"
    )
    assert "Asia: 1 of 1 caught. 2 catches left" in await member.runs("catch", continent="Asia")
    assert "**weedle** ✅" in await member.runs("pokedex type", name="bug")
    assert "has caught 1" in await member.runs("pokedex continent", name="Asia")
    assert "Asia · 1 Pokémon · 1 caught" in await member.runs("pokedex world")
    assert "✅" not in await friend.runs("pokedex pokemon", name="weedle")
