"""Files that Excel saved in a Windows code page are read by the uploader's Discord language."""

import pytest

from tests.support.zips import picture, zipped

LISTS = [("pl", "cp1250", "Żółw", "Śląsk"), ("tr", "cp1254", "Kaplumbağa", "Muş")]
in_each_language = pytest.mark.parametrize(("language", "encoding", "name", "place"), LISTS)


@in_each_language
async def test_a_battle(club, member, language, encoding, name, place):
    club.locales[member.id] = language
    seen = await member.runs("battle", file=f"{name}\r\n{place}\r\nMothra\r\n".encode(encoding))
    assert f"Mothra defeated: {name}" in seen
    assert f"thanks to {place}" in seen


@in_each_language
async def test_a_held_import_keeps_the_reading_that_was_previewed(
    club, manager, language, encoding, name, place
):
    club.locales[manager.id] = language
    file = f"who;sort;lair\r\n{name};water;{place}\r\n".encode(encoding)
    screen = await manager.runs("pokedex import", file=file)
    club.locales[manager.id] = "en-US"
    await club.restart()
    await manager.picks(screen, "Choose the header row", "Row 1")
    await manager.picks(screen, "Choose the column", "sort")
    await manager.picks(screen, "Choose the columns", "lair")
    for label in ("Preview", "Replace"):
        await manager.presses(screen, label)
    assert name in await manager.runs("pokedex continent", name=place)


async def test_an_english_uploader_gets_the_servers_language(manager):
    await manager.runs("manage settings", language="ja")
    seen = await manager.runs("battle", file="ｶﾞｲｶﾞﾝ\r\n".encode("cp932"))
    assert "ｶﾞｲｶﾞﾝ" in seen
    assert "Shift JIS" in seen


async def test_a_zips_sheet_and_names_are_read_in_the_servers_language(manager):
    await manager.runs("manage settings", language="ja")
    names = ("ソヨガメ", "十ネコ")  # Each has a letter that ends in the byte of a backslash.
    files = {f"絵/{name}.png": picture() for name in names}
    files["world.csv"] = "".join(f"{name},みず,海\r\n" for name in names).encode("cp932")
    seen = await manager.runs("pokedex import", file=zipped(files, names_in="cp932"))
    pictures = next(field for field in seen.message.embeds[0].fields if field.name == "画像")
    assert all(name in pictures.value for name in names)
