import pytest

from tests.discord_ui.features.test_editing import submits
from tests.support.data import FIXTURES, ONE_BUG
from tests.support.wine import opens_a_workbook
from tests.support.workbooks import sheet, xlsx


def sample(name):
    return (FIXTURES / "lists" / name).read_bytes()


async def test_names_alone_are_asked_about(club, manager):
    screen = await manager.runs("pokedex import", file=b"Name\nGezora\nGanimes")
    assert "battle file" in screen
    await club.restart()
    form = await manager.presses(screen, "Give a type and a place")
    await submits(manager, form, type="Beast", continent="Everywhere")
    assert "Gezora (Beast): Everywhere" in screen
    await manager.presses(screen, "Replace")
    assert "**2 species**" in await manager.runs("pokedex continent", name="Everywhere")


async def test_a_default_is_the_other_choice_beside_leaving_rows_out(manager):
    screen = await manager.runs("pokedex import", file=ONE_BUG + b"\nmew,psychic")
    assert screen.buttons[:2] == ["Leave out 1 row", "Default type or place"]
    form = await manager.presses(screen, "Default type or place")
    assert "not a number" in await submits(manager, form, continent="7")
    await submits(manager, await manager.presses(screen, "Default type or place"), continent="Moon")
    assert "mew (psychic): Moon" in screen


@opens_a_workbook
async def test_the_header_is_asked_for_and_then_the_columns(club, manager):
    book = (FIXTURES / "worlds/blurb.xlsx").read_bytes()
    screen = await manager.runs("pokedex import", file=book)
    assert "**Row 2:** Critter, Essence, Stomping ground" in screen
    assert screen.buttons == ["No header", "Cancel"]
    await club.restart()
    await manager.picks(screen, "Choose the header row", "Row 2")
    assert "Which column holds the type?" in screen
    await manager.picks(screen, "Choose the column", "Essence")
    await manager.picks(screen, "Choose the columns", "Stomping ground")
    await manager.presses(screen, "Preview")
    assert "8 species" in screen
    assert "Skipped these columns: “Blurb”." in screen
    assert "Imported" in await manager.presses(screen, "Replace")


async def test_with_no_header_the_title_is_skipped_and_the_columns_are_shown(manager):
    screen = await manager.runs("pokedex import", file=b"My beasts\nOx,Mud,Bog,Slow but sure")
    await manager.presses(screen, "No header")
    assert "Which columns hold the continents?" in screen
    await manager.picks(screen, "Choose the columns", "No column")
    await manager.presses(screen, "Preview")
    assert "Ox (Mud): Everywhere" in screen
    assert screen.buttons[:2] == ["Add", "Replace"]


async def test_a_default_does_not_get_round_the_question_about_the_header(manager):
    screen = await manager.runs("pokedex import", file=b"Critters\nGezora")
    form = await manager.presses(screen, "Give a type and a place")
    await submits(manager, form, type="Beast", continent="Isle")
    assert "Which row holds the headings?" in screen


async def test_any_top_row_can_be_the_header(manager):
    screen = await manager.runs("pokedex import", file=b"a,bug,X\nWho,Vibe,Turf\n" + ONE_BUG)
    await manager.presses(screen, "Change columns")
    await manager.picks(screen, "Choose the header row", "Row 2")
    await manager.presses(screen, "Preview")
    assert "1 species" in screen


@pytest.mark.parametrize(
    ("file", "row"),
    [
        (b'[{"name": "Who", "type": "Vibe"}, {"name": "Quillet", "type": "Ice"}]', 1),
        (b'[["name", "type"], ["Who", "Vibe"], ["Quillet", "Ice"]]', 2),
        (b"| name | type |\n|---|---|\n| Who | Vibe |\n| Quillet | Ice |\n", 3),
    ],
    ids=["JSON records", "JSON lists", "Markdown"],
)
async def test_a_header_row_can_be_chosen_in_other_formats(manager, file, row):
    screen = await manager.runs("pokedex import", file=file)
    await manager.presses(screen, "Change columns")
    await manager.picks(screen, "Choose the header row", f"Row {row}")
    assert "**Name:** Who" in screen


@opens_a_workbook
async def test_all_sheets_can_be_joined(manager):
    screen = await manager.runs("pokedex import", file=sample("one-sheet-per-place.xlsx"))
    await manager.presses(screen, "Change sheet or columns")
    await manager.picks(screen, "Read another sheet", "All sheets")
    await manager.presses(screen, "Preview")
    await manager.presses(screen, "Replace")
    assert "Quillet" in await manager.runs("pokedex continent", name="Snow")


@opens_a_workbook
async def test_the_last_of_more_sheets_than_a_menu_holds_can_be_chosen(manager):
    book = xlsx(**{f"Isle{n}": sheet([f"Velmi{n},Water,Lagoon"]) for n in range(25)})
    screen = await manager.runs("pokedex import", file=book)
    await manager.presses(screen, "Change sheet or columns")
    for name in ("Isle23", "Isle24"):
        await manager.picks(screen, "Read another sheet", name)
    assert "Columns of the sheet Isle24" in screen
