import pytest

from tests.support.data import OWNERS_POKEDEX

ONE_BUG = b"weedle,bug,Asia"


async def total(person):
    return (await person.runs("pokedex world")).text.split("**")[1]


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
    assert "grass · **2**" in await member.runs("pokedex count", names="ivysaur, bulbasaur")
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


@pytest.mark.parametrize(("button", "oceania"), [("Import", 9), ("Import with fixes", 10)])
async def test_importing_the_owners_file(club, manager, member, button, oceania):
    preview = await manager.runs("pokedex import", file=OWNERS_POKEDEX)
    assert preview.is_private
    for expected in (
        "31 Pokémon, 8 continents",
        "Added: 0",
        "Changed: 1",
        "Removed: 120",
        "0ceania",
    ):
        assert expected in preview
    assert await total(member) == "151 Pokémon"

    await club.restart()
    done = await manager.presses(preview, button)

    assert preview.buttons == []
    assert not (done.followup.is_private)
    asia = await member.runs("pokedex continent", name="Asia")
    assert "**13 Pokémon**" in asia
    assert set(asia.text.splitlines()[2].split(", ")) == {
        *("poison 3", "fairy 3", "grass 2", "flying 2", "ground 2", "fire 1")
    }
    assert f"**{oceania} Pokémon**" in await member.runs("pokedex continent", name="Oceania")


async def test_manage_server_is_needed_and_checked_again_at_the_click(club, manager, member):
    for refused in (
        await member.runs("pokedex import", file=ONE_BUG),
        await member.runs("pokedex reset"),
    ):
        assert "Manage Server" in refused
        assert refused.is_private
    preview = await manager.runs("pokedex import", file=ONE_BUG)
    club.env.backend.guilds[club.guild.id].members[manager.id].role_ids.clear()
    assert "Manage Server" in await manager.presses(preview, "Import")
    assert await total(member) == "151 Pokémon"


async def test_a_refused_cancelled_or_expired_import_changes_nothing(club, manager):
    assert "Line 2" in await manager.runs("pokedex import", file=ONE_BUG + b"\nmew")
    cancelled, expired = [await manager.runs("pokedex import", file=ONE_BUG) for _ in range(2)]
    assert "Nothing was changed" in await manager.presses(cancelled, "Cancel")
    await club.env.advance_time(15 * 60 + 1)
    assert "expired" in await manager.presses(expired, "Import")
    assert await total(manager) == "151 Pokémon"


async def test_a_preview_from_before_another_import_is_shown_afresh(manager):
    stale = await manager.runs("pokedex import", file=ONE_BUG)
    await manager.presses(await manager.runs("pokedex import", file=b"a,bug,X\nb,bug,X"), "Import")
    await manager.presses(stale, "Import")
    assert "changed meanwhile" in stale
    assert "Removed: 2" in stale
    assert await total(manager) == "2 Pokémon"
    await manager.presses(stale, "Import")
    assert await total(manager) == "1 Pokémon"


async def test_export_reset_and_a_page_of_a_continent_that_is_gone(manager, member):
    europe = await member.runs("pokedex continent", name="Europe")
    await manager.presses(await manager.runs("pokedex import", file=ONE_BUG), "Import")
    assert "no longer" in await member.presses(europe, "Next")
    assert (await member.runs("pokedex export")).files["pokedex.csv"].endswith(ONE_BUG + b"\r\n")

    await manager.presses(await manager.runs("pokedex reset"), "Reset")
    assert "Page 2" in await member.presses(europe, "Next")


async def test_the_views_mark_what_the_member_has_caught(manager, member, friend):
    await manager.presses(
        await manager.runs("pokedex import", file=ONE_BUG + b"\nmew,bug,Peru"), "Import"
    )
    assert "Asia: 1 of 1 caught. 2 catches left" in await member.runs("catch", continent="Asia")
    assert "**weedle** ✅" in await member.runs("pokedex type", name="bug")
    assert "has caught 1" in await member.runs("pokedex continent", name="Asia")
    assert "Asia · 1 Pokémon · 1 caught" in await member.runs("pokedex world")
    assert "✅" not in await friend.runs("pokedex pokemon", name="weedle")
