from kaijudex.services import imports
from tests.support.zips import RED, picture, shows, zipped

HEADER = "name,type,place\n"
ISLES = HEADER + "Wiklet,Zorp,Rock\nSnuffer,Blick,Fog\nMossback,grass,Fog\n"


async def previews(manager, sheet):
    return await manager.runs("pokedex import", file=sheet.encode())


async def settle(manager):
    file = ("isles.zip", zipped({"isles.csv": ISLES, "Wiklet.png": picture()}))
    await manager.presses(await manager.runs("pokedex import", file=file), "Replace")


async def has_its_picture(member, name):
    files = (await member.runs("pokedex pokemon", name=name)).files
    return any(shows(file, RED) for file in files.values())


async def test_a_corrected_name_is_asked_about_and_carries_everything(club, manager, member):
    await settle(manager)
    await member.runs("catch", continent="Rock")
    preview = await previews(manager, ISLES.replace("Wiklet", "Wicklet"))
    for line in ("Wiklet → Wicklet", "Removed: 1", "1 member owns a species", "1 picture goes"):
        assert line in preview
    assert preview.buttons[:3] == ["Yes, rename", "Replace", "Add"]
    await manager.picks(preview, "Choose the new names", "Wiklet → Wicklet")
    assert "Renamed: 1" in preview
    await manager.picks(preview, "Choose the new names")
    assert "Renamed" not in preview
    await manager.presses(preview, "Yes, rename")
    assert "Removed: 0" in preview
    assert "⚠️" not in preview
    await club.restart()
    await manager.presses(preview, "Replace")
    assert "Wicklet" in await member.runs("monster show")
    assert await has_its_picture(member, "Wicklet")


async def test_any_that_leaves_can_be_paired_with_any_that_arrives(manager, member):
    await settle(manager)
    preview = await previews(manager, ISLES.replace("Wiklet,Zorp,Rock", "Lamp,fire,Bay"))
    assert "Yes, rename" not in preview.buttons
    for old, answer in (
        ("Snuffer", "Give a species that the file lacks"),
        ("wiklet", "Renamed: 1"),
    ):
        form = await manager.presses(preview, "Rename a species")
        sent = await manager.actor.submit_modal(form, {"old": old, "new": "lamp"})
        assert answer in manager.sees(sent)
    await manager.presses(preview, "Replace")
    assert await has_its_picture(member, "Lamp")


async def test_a_wrong_file_is_undone_once_however_many_ask(club, manager, member):
    assert "nothing to undo" in await manager.runs("pokedex undo")
    await settle(manager)
    wrong = await previews(manager, HEADER + "Invoice,Paper,Desk")
    assert wrong.buttons[:2] == ["Add", "Replace"]
    await manager.presses(wrong, "Replace")
    assert "Manage Server" in await member.runs("pokedex undo")
    stale = await manager.runs("pokedex undo")
    await club.restart()
    await manager.presses(wrong, "Undo")
    assert "Added: 3" in wrong
    assert "is back" in (await manager.presses(wrong, "Put it back")).followup
    assert "has changed since you asked" in await manager.presses(stale, "Put it back")
    assert await has_its_picture(member, "Wiklet")


async def test_a_removal_and_a_reset_have_the_undo_button(manager, member):
    await settle(manager)
    for command, label, options in (
        ("remove", "Remove", {"name": "Wiklet"}),
        ("reset", "Reset", {}),
    ):
        screen = await manager.runs(f"pokedex {command}", **options)
        for press in (label, "Undo", "Put it back"):
            await manager.presses(screen, press)
        assert await has_its_picture(member, "Wiklet")


async def test_rows_are_added_with_the_types_that_the_preview_showed(club, manager, member):
    await settle(manager)
    preview = await previews(manager, HEADER + "Pebble,Grit,Rock\nCinder,Ember,Bay")
    assert "🎲 Grit (plays as" in preview
    assert ", Ember (plays as Fire)" in preview
    menu = next(c for c in preview.controls if c.get("placeholder", "").startswith("Change what"))
    await manager.picks(preview, menu["placeholder"], menu["options"][0]["label"])
    await manager.picks(preview, "Choose a standard type", "Steel")
    assert "Grit (plays as Steel)" in preview
    assert "🎲" not in preview
    await club.restart()
    await manager.presses(preview, "Add")
    assert "**5 species**" in await member.runs("pokedex world")
    assert "plays as Steel" in await member.runs("pokedex types", type="Grit")
    assert await has_its_picture(member, "Wiklet")


async def test_an_addition_obeys_the_limit_on_the_resulting_world(manager, monkeypatch):
    monkeypatch.setattr(imports, "MAX_QUICK_SPECIES", 151)
    preview = await previews(manager, HEADER + "Pebble,rock,Asia")
    assert "limit of 151 species" in await manager.presses(preview, "Add")
    assert "**151 species**" in await manager.runs("pokedex world")


async def test_the_fullest_preview_fits_in_a_message(manager):
    def world(suffix, count):
        def long(word, number):
            return f"{word}{number}{suffix}{'_' * 80}x"

        names = [long(chr(97 + n % 26) * 3, n) for n in range(count)]
        rows = (f"{x},{long('t', n)},{long('p', n)},yes,{'_' * 200}" for n, x in enumerate(names))
        sheet = "\n".join(["name,type,place,invader,description", *rows])
        files = {f"{name}.png": picture(size=(8, 8)) for name in (*names[:5], suffix * 90)}
        return "world.zip", zipped({"world.csv": sheet, **files})

    await manager.presses(await manager.runs("pokedex import", file=world("a", 30)), "Replace")
    preview = await manager.runs("pokedex import", file=world("b", 90))
    await manager.picks(preview, "Choose the new names", preview.controls[0]["options"][0]["label"])
    for part in ("Are these new names?", "Renamed: 1", "pictures go too", "🎲"):
        assert part in preview
