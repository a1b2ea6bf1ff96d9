"""Files that Excel saved in a Windows code page are read by the uploader's Discord language."""

import discord
import pytest

LISTS = [("pl", "cp1250", "Żółw", "Śląsk"), ("tr", "cp1254", "Kaplumbağa", "Muş")]
in_each_language = pytest.mark.parametrize(("language", "encoding", "name", "place"), LISTS)


@pytest.fixture
def set_language(monkeypatch):
    """simcord sends every interaction in English."""
    read_payload = discord.Interaction._from_data

    def set_language(language):
        monkeypatch.setattr(
            discord.Interaction,
            "_from_data",
            lambda self, data: read_payload(self, data | {"locale": language}),
        )

    return set_language


@in_each_language
async def test_a_battle(member, set_language, language, encoding, name, place):
    set_language(language)
    seen = await member.runs("battle", file=f"{name}\r\n{place}\r\nMothra\r\n".encode(encoding))
    assert f"Mothra defeated: {name}" in seen
    assert f"thanks to {place}" in seen


@in_each_language
async def test_a_held_import_keeps_the_reading_that_was_previewed(
    club, manager, set_language, language, encoding, name, place
):
    set_language(language)
    file = f"who;sort;lair\r\n{name};water;{place}\r\n".encode(encoding)
    screen = await manager.runs("pokedex import", file=file)
    set_language("en-US")
    await club.restart()
    for label in ("Change columns", "First row is a header", "Preview", "Import"):
        await manager.presses(screen, label)
    assert name in await manager.runs("pokedex continent", name=place)
