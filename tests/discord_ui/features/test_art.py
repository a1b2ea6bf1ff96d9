from kaijudex.discord_ui.features.imports import handlers
from kaijudex.discord_ui.framework import dispatcher
from kaijudex.formats import world_zip
from tests.support.data import all_rows
from tests.support.zips import BLUE, RED, picture, sample_zip, shows, zipped

SHEET = "Name,Type,Place,Invader,Picture\nWicklet,Ember,Rock,yes,https://example.org/a.png\n"
WORLD = ("world.zip", zipped({"world.csv": SHEET, "wicklet.png": picture(), "x.png": picture()}))


def pictured(seen, colour):
    return any(shows(file, colour) for file in seen.files.values())


async def test_a_zips_art_shows_on_cards_fights_boards_and_trades(club, manager, member):
    preview = await manager.runs("pokedex import", file=WORLD)
    assert "1 species gets a picture" in preview
    assert "x.png" in preview
    assert "(plays as" in preview
    await club.restart()
    await manager.presses(preview, "Replace")

    assert pictured(await member.runs("pokedex pokemon", name="Wicklet"), RED)
    assert pictured(await member.runs("catch", continent="Rock"), RED)
    await member.runs("monster learn", attack="slash")
    assert pictured(await member.runs("monster fight"), RED)
    assert pictured(await member.runs("invasion start"), RED)
    await club.friend.runs("monster create", name="Plain")
    picker = await member.runs("monster trade", member=club.friend.actor)
    picker = await member.picks(picker, "Your monster", "Wicklet")
    assert pictured(await member.picks(picker, "Their monster", "Plain"), RED)
    assert "pokedex.zip" in (await member.runs("pokedex export", art=True)).files
    warning = await manager.runs("pokedex reset")
    assert "1 picture goes too" in warning
    assert "art:True" in warning


async def test_one_picture_is_set_replaced_and_removed(manager, member):
    assert "Manage Server" in await member.runs("pokedex edit", name="Mew", picture=picture())
    assert "/pokedex edit" in await manager.runs("pokedex import", file=("Mew.PNG", picture()))
    for colour in (RED, BLUE):
        editor = await manager.runs("pokedex edit", name="Mew", picture=picture(colour))
        assert pictured(await member.runs("pokedex pokemon", name="Mew"), colour)
    assert "a.png" in await manager.runs("pokedex edit", name="Mew", picture=("a.png", b"GIF"))
    assert pictured(await member.runs("pokedex pokemon", name="Mew"), BLUE)

    assert "Remove picture" not in (await manager.presses(editor, "Remove picture")).buttons
    assert not pictured(await member.runs("pokedex pokemon", name="Mew"), BLUE)


async def test_pictures_alone_wait_for_a_look_at_the_present_pokedex(manager, member):
    first = await manager.runs("pokedex import", file=zipped({"Onix.png": picture(BLUE)}))
    second = await manager.runs("pokedex import", file=zipped({"Mew.png": picture(BLUE)}))
    assert "expired" in await manager.presses(first, "Import")
    await manager.runs("pokedex edit", name="Mew", picture=picture(RED))

    again = await manager.presses(second, "Import")
    assert "That replaces 1 picture" in again
    assert "Stored 1 picture" in await manager.presses(again, "Import")
    assert pictured(await member.runs("pokedex pokemon", name="Mew"), BLUE)


async def test_a_zip_whose_pictures_match_nothing_is_not_kept(club, manager):
    refused = await manager.runs("pokedex import", file=zipped({"Nobody.png": picture()}))
    assert "no picture for this Pokédex" in refused
    stored = all_rows(club.settings.database_url)
    assert stored["import_previews"] == stored["art_files"] == []


async def test_a_long_import_shows_its_progress(club, manager, monkeypatch):
    class DeferringAtOnce(dispatcher.Delivery):  # simcord's clock stands still during work.
        def __init__(self, *arguments):
            super().__init__(*arguments)
            self._start_deferring()

    monkeypatch.setattr(dispatcher, "Delivery", DeferringAtOnce)
    monkeypatch.setattr(handlers, "_SECONDS_BETWEEN_EDITS", 0)
    monkeypatch.setattr(world_zip, "_PICTURES_AT_ONCE", 1)
    preview = await manager.runs("pokedex import", file=WORLD)
    assert any("Reading pictures: 1 of 2" in str(sent.json) for sent in club.env.http_requests)
    assert not preview.message.content


async def test_a_zip_that_settles_no_sheet_asks_for_one(club, manager, member):
    files = {
        "data/moves.csv": "id,Name,Type\n1,Spark,Fire\n2,Gust,Flying\n",
        "data/dex.csv": "id,Name,Type,Place\n1,Wicklet,Ember,Rock\n",
        "001.png": picture(),
    }
    question = await manager.runs("pokedex import", file=("site.zip", zipped(files)))
    assert "Which file lists the species?" in question
    await club.restart()
    preview = await manager.picks(question, "Choose the file", "dex.csv")
    assert "1 species gets a picture: “Wicklet”" in preview
    await manager.presses(preview, preview.buttons[0])
    assert pictured(await member.runs("pokedex pokemon", name="Wicklet"), RED)


async def test_zips_that_need_no_question(club):
    yuki = club.join("yuki", club.role, locale="ja")
    for uploader, name, shown in [
        (club.manager, "whole-site", "3 species get a picture"),
        (club.manager, "several-sheets", "3 species get a picture"),
        (club.manager, "pictures-and-credits-commas", "Add these pictures"),
        (yuki, "windows-japanese-names", "“十ネコ”"),
    ]:
        preview = await uploader.runs("pokedex import", file=("a.zip", sample_zip(name)))
        assert shown in preview
        assert "ネコ.png" not in preview


async def test_a_refusal_names_its_file_in_the_zip(manager):
    refusal = await manager.runs("pokedex import", file=("a.zip", zipped({"dex.csv": ""})))
    assert "in the file “dex.csv”" in refusal
