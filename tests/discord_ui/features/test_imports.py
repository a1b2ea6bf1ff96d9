import pytest
from sqlalchemy import update

from kaijudex.formats.pokedex.choices import Choices, Draft
from kaijudex.formats.pokedex.roles import Role
from kaijudex.services.admission import COSTLY_PER_MINUTE
from kaijudex_db.models import ImportPreview
from tests.support.data import ONE_BUG, OWNERS_POKEDEX, ROOT
from tests.support.wine import opens_a_workbook
from tests.support.workbooks import sheet, xlsx


async def total(person):
    return (await person.runs("pokedex world")).text.split("**")[1]


@pytest.mark.parametrize(("button", "oceania"), [("Replace", 9), ("Replace with fixes", 10)])
async def test_importing_the_owners_file(club, manager, member, button, oceania):
    preview = await manager.runs("pokedex import", file=OWNERS_POKEDEX)
    assert preview.is_private
    for expected in (
        "31 species, 8 continents",
        "Added: 0",
        "Changed: 31",
        "Removed: 120",
        "0ceania",
    ):
        assert expected in preview
    assert await total(member) == "151 species"

    await club.restart()
    done = await manager.presses(preview, button)

    assert preview.buttons == ["Undo"]
    assert not (done.followup.is_private)
    asia = await member.runs("pokedex continent", name="Asia")
    assert "**13 species**" in asia
    assert f"**{oceania} species**" in await member.runs("pokedex continent", name="Oceania")


async def test_manage_server_is_needed_and_checked_again_at_the_click(club, manager, member):
    for refused in (
        await member.runs("pokedex import", file=ONE_BUG),
        await member.runs("pokedex reset"),
    ):
        assert "Manage Server" in refused
        assert refused.is_private
    preview = await manager.runs("pokedex import", file=ONE_BUG)
    club.env.backend.guilds[club.guild.id].members[manager.id].role_ids.clear()
    assert "Manage Server" in await manager.presses(preview, "Replace")
    assert await total(member) == "151 species"


async def test_a_refused_cancelled_or_expired_import_changes_nothing(club, manager):
    assert "Line 2" in await manager.runs("pokedex import", file=ONE_BUG + b"\nmew")
    cancelled, expired = [await manager.runs("pokedex import", file=ONE_BUG) for _ in range(2)]
    assert "Nothing was changed" in await manager.presses(cancelled, "Cancel")
    await club.env.advance_time(15 * 60 + 1)
    assert "expired" in await manager.presses(expired, "Replace")
    assert await total(manager) == "151 species"


async def test_a_preview_from_before_another_import_is_shown_afresh(manager):
    stale = await manager.runs("pokedex import", file=ONE_BUG)
    await manager.presses(await manager.runs("pokedex import", file=b"a,bug,X\nb,bug,X"), "Replace")
    await manager.presses(stale, "Replace")
    assert "changed meanwhile" in stale
    assert "Removed: 2" in stale
    assert await total(manager) == "2 species"
    await manager.presses(stale, "Replace")
    assert await total(manager) == "1 species"


async def test_export_and_reset(manager, member):
    await manager.presses(await manager.runs("pokedex import", file=ONE_BUG), "Replace")
    assert (await member.runs("pokedex export")).files["pokedex.csv"].endswith(ONE_BUG + b"\r\n")
    await manager.presses(await manager.runs("pokedex reset"), "Reset")
    assert await total(member) == "151 species"


def sample(number):
    return next((ROOT / "tests/fixtures/sheets").glob(f"{number}-*")).read_bytes()


async def test_roles_are_chosen_across_restarts(club, manager, member):
    screen = await manager.runs("pokedex import", file=sample("02"))
    assert "Which column holds the name?" in screen
    assert "Preview" not in screen.buttons
    await manager.picks(screen, "Choose the column", "critter")
    await club.restart()
    assert "Which column holds the type?" in screen
    await manager.picks(screen, "Choose the column", "diet")
    await manager.picks(screen, "Change another role", "Description")
    await manager.picks(screen, "Choose the column", "weight")
    await manager.presses(screen, "Preview")
    for expected in ("3 species, 3 continents and 3 types", "**Type:** diet", "land, air, sea"):
        assert expected in screen
    assert "Brumlok (meat): land · “900 kg”" in screen
    await club.restart()
    await manager.presses(screen, "Replace")
    assert "900 kg" in await member.runs("pokedex pokemon", name="Brumlok")


async def test_a_guess_opens_on_the_choice_of_roles(manager):
    screen = await manager.runs("pokedex import", file=b"Dragon,Type,Place,Who\nRed,Fire,Bog,Ox")
    assert "“Dragon” as the name, but that is a guess" in screen
    await manager.picks(screen, "Choose the column", "Who")
    await manager.presses(screen, "Preview")
    assert "Ox (Fire): Bog" in screen


async def test_the_header_can_be_declared(manager):
    screen = await manager.runs("pokedex import", file=b"who,sort,lair\n" + ONE_BUG)
    for label in ("No header", "Preview"):
        await manager.presses(screen, label)
    assert "2 species" in screen
    await manager.presses(screen, "Change columns")
    await manager.picks(screen, "Choose the header row", "Row 1")
    await manager.presses(screen, "Preview")
    assert "1 species" in screen


@opens_a_workbook
async def test_another_sheet_can_be_chosen(manager):
    book = xlsx(
        Moves=sheet(["Move,Power,PP", "Bite,6,2", "Bash,4,3"]), Sea=sheet(["Velmi,Water,Lagoon"])
    )
    screen = await manager.runs("pokedex import", file=book)
    await manager.picks(screen, "Read another sheet", "Sea")
    await manager.presses(screen, "Preview")
    await manager.presses(screen, "Replace")
    assert await total(manager) == "1 species"


@opens_a_workbook
async def test_a_workbook_that_cannot_be_read_leaves_the_pokedex_whole(manager):
    book = (ROOT / "tests/fixtures/workbooks/far-corner.xls").read_bytes()
    assert "too large to open" in await manager.runs("pokedex import", file=book)
    assert await total(manager) == "151 species"


async def test_incomplete_rows_are_left_out_with_one_button(manager):
    screen = await manager.runs("pokedex import", file=sample("08"))
    assert "Line 2: “Quillet” has no continent" in screen
    assert "Replace" not in screen.buttons
    await manager.presses(screen, "Leave out 1 row")
    await manager.presses(screen, "Replace")
    assert await total(manager) == "3 species"


async def test_one_fix_is_taken_and_another_left(manager):
    screen = await manager.runs("pokedex import", file=sample("20"))
    await manager.picks(screen, "Choose typos to fix", "Ireland")
    await manager.picks(screen, "Choose typos to fix", "Eurpoe")
    await manager.presses(screen, "Replace")
    world = await manager.runs("pokedex world")
    assert "Ireland" in world
    assert "Eurpoe" not in world


async def test_choosing_columns_of_a_large_wide_file_is_not_rationed(manager):
    header = ",".join(f"c{n}" for n in range(30))
    rows = "".join(f"p{n},bug,Asia,{'1,' * 26}Europe\n" for n in range(1000))
    screen = await manager.runs("pokedex import", file=f"name,type,{header[6:]}\n{rows}".encode())
    await manager.presses(screen, "Change columns")
    await manager.picks(screen, "Change another role", "Continent")
    for _ in range(COSTLY_PER_MINUTE + 1):
        await manager.picks(screen, "Choose the columns", "c2")
    await manager.presses(screen, "More columns")
    await manager.picks(screen, "Choose the columns", "c29")
    await manager.presses(screen, "Preview")
    assert "Continents: Asia, Europe" in screen


async def test_manage_server_is_checked_at_each_choice(club, manager):
    screen = await manager.runs("pokedex import", file=sample("03"))
    await manager.presses(screen, "Change columns")
    club.env.backend.guilds[club.guild.id].members[manager.id].role_ids.clear()
    for refused in (
        await manager.picks(screen, "Choose the column", "Size"),
        await manager.picks(screen, "Change another role", "Rarity"),
        await manager.picks(screen, "Choose the header row", "No header"),
        await manager.presses(screen, "Preview"),
    ):
        assert "Manage Server" in refused


async def test_import_takes_only_the_choices_that_its_preview_showed(club, manager):
    screen = await manager.runs("pokedex import", file=sample("20"))
    with club.env.bot.dispatcher.store.writing_unlocked() as db:  # As a click on its way would.
        db.execute(update(ImportPreview).values(draft=Draft(Choices(fixes=("Ireland",))).to_json()))
    await manager.presses(screen, "Replace")
    assert "choices changed meanwhile" in screen
    assert await total(manager) == "151 species"


async def test_the_fullest_preview_fits_discord(manager):
    def long(word):
        return "*" * 40 + word + "😀" * 40

    header = ",".join([*Role, *(long(str(n)) for n in range(40))])
    rows = [
        f"{long(f'n{n}{copy}')},{long(f't{n}')},{long('s')},place {n} {long(word)},{long('a')},odd,"
        + long("d") * 9
        for n in range(120)
        for copy, word in enumerate(["north", "north", "nroth"])
    ]
    file = "\n".join([header, *rows, *(long(f"bad{n}") for n in range(20))]).encode()
    screen = await manager.runs("pokedex import", file=file)
    await manager.presses(screen, "Leave out 20 rows")
    assert "Replace with fixes" in screen.buttons
    assert "notes.txt" in screen.files


@pytest.mark.parametrize("limit", ["MAX_QUICK_SPECIES", "MAX_QUICK_HABITATS"])
async def test_a_huge_world_is_left_to_the_command_line(manager, monkeypatch, limit):
    monkeypatch.setattr(f"kaijudex.services.imports.{limit}", 2)
    two = b"ant,bug,Asia\nbee,bug,Asia\n"
    assert "Replace" in (await manager.runs("pokedex import", file=two)).buttons
    refusal = await manager.runs("pokedex import", file=two + b"fly,bug,Asia\n")
    assert "kaijudex command line" in refusal
    assert not refusal.buttons
