import pytest

from tests.support.data import ONE_BUG, OWNERS_POKEDEX


async def total(person):
    return (await person.runs("pokedex world")).text.split("**")[1]


@pytest.mark.parametrize(("button", "oceania"), [("Import", 9), ("Import with fixes", 10)])
async def test_importing_the_owners_file(club, manager, member, button, oceania):
    preview = await manager.runs("pokedex import", file=OWNERS_POKEDEX)
    assert preview.is_private
    for expected in (
        "31 Pokémon, 8 continents",
        "Added: 0",
        "Changed: 31",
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
