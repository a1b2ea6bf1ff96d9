"""Retakes the pictures in docs/ from the real bot, in simcord's browser preview.

pip install "simcord[screenshot]" && playwright install chromium
python -m tools.screenshots
"""

import asyncio
import tempfile
from pathlib import Path

from PIL import Image

from kaijudex.cli.demo import WORLD
from kaijudex.resources import DATA
from tests.support.club import open_club
from tests.support.data import ROOT

PHONE = (440, 1500)
MARGIN = 14


async def commands(club):
    member = club.member
    battle = await member.runs("battle", file=(DATA / "monsters1.txt").read_bytes())
    await member.runs("catch", continent="Asia")
    for attack in ("tornado", "fire_storm", "earthquake"):
        await member.runs("monster learn", attack=attack)
    continent = await member.runs("pokedex continent", name="Asia")
    lesson = await member.runs("monster learn", attack="slash")
    await club.manager.runs("manage settings", catches=20)
    for _ in range(19):
        await member.runs("catch", continent="Asia")
    return [battle, continent, lesson, await member.runs("pokedex album", continent="Asia")]


async def invasion(club):
    preview = await club.manager.runs("pokedex import", file=(WORLD.name, WORLD.read_bytes()))
    await club.manager.presses(preview, "Replace")
    await club.member.runs("catch", continent="Lighthouse Rock")
    board = await club.friend.runs("invasion start", size=2)
    panel = await club.member.presses(board, "Defend")
    for _ in range(2):
        panel = await club.member.presses(panel, panel.buttons[0])
    await club.env.advance_time(2)
    return [board, panel]


def side_by_side(shots):
    size = (sum(shot.width for shot in shots), max(shot.height for shot in shots) + 2 * MARGIN)
    sheet = Image.new("RGB", size, shots[0].getpixel((0, 0)))
    for index, shot in enumerate(shots):
        sheet.paste(shot, (index * shot.width, MARGIN))
    return sheet.quantize(256, Image.Quantize.FASTOCTREE)


async def retake(scene, folder):
    async with open_club(f"sqlite:///{folder}/screenshots.sqlite3") as club:
        club.env.backend.bot_user.name = "Kaijudex"
        club.env.bot.dispatcher.finisher.command_ids.clear()  # simcord cannot draw their mentions.
        async with club.env.preview(club.channel, viewers=[club.member.actor]) as page:
            shots, file = [], folder / "shot.png"
            for seen in await scene(club):
                await page.screenshot(file, target=seen.message, viewport=PHONE)
                with Image.open(file) as shot:
                    shots.append(shot.convert("RGB"))
    side_by_side(shots).save(ROOT / "docs" / f"{scene.__name__}.png", optimize=True)


if __name__ == "__main__":
    for scene in (commands, invasion):
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(retake(scene, Path(folder)))
