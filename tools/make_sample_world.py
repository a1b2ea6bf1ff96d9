"""Draws the sample world's pictures, and zips them with its sheet and its types.

Run `python -m tools.make_sample_world` after changing this file or data/lantern-isles.csv.
"""

import io
import json
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from PIL import Image, ImageColor

from kaijudex.resources import DATA

SHEET = DATA / "lantern-isles.csv"
TYPES = {
    "ember": "fire",
    "glow": "electric",
    "tide": "water",
    "clockwork": "steel",
    "moss": "grass",
    "murk": "poison",
}
PIXEL_SIZE = 16

# Pixel art, so that nobody takes it for a drawn portrait. Each row is the left half of one.
COMMON_INKS = {".": "#00000000", "#": "#2c2038", "w": "white", "y": "gold"}
SPRITES = {
    "Wicklet": (
        {"a": "#fff0d0", "b": "#f8c890", "c": "#f86830"},
        """.......c ......cc .....ccy .....cyy ......cy .......# ...##### ..#aaaaa
           ..#aaaaa ..#a#waa ..#a##aa ..#caaa# ..#aaaaa .#bbaabb #bbbbbbb .#######""",
    ),
    "Snuffer": (
        {"a": "#7868d8", "b": "#5848a8", "c": "#80e8e0"},
        """.......# ......#a .....#aa ....#aaa ...#aaaa ...#a### ..#a#### ..#a#cc#
           #.#a##c# #a#a#### #aaaa### .#aaaaaa ..#abaab .#bbbbbb .#b##bb# .##..##.""",
    ),
    "Rustjaw": (
        {"a": "#c87040", "b": "#904828", "c": "#b8c0c8"},
        """.#..#... #c##c#.. #c##c#.. #cccc#.. .#cc#... ..##.### ..#b#aaa ..#baaaa
           ..#ay#aa .#aayy#a .#aaaaaa .#a#w#w# .#a##### ..#aw#wa .#b##### #b#.#b#.""",
    ),
    "Dredgeling": (
        {"a": "#30a098", "b": "#207070", "c": "#a0e8c8"},
        """.....### ...##aaa ..#accaa .#acaaaa .#aaaa## #aaaa#yy #aaaa#y# #aaaa#yy
           #aaaaa## #bbabbaa .####### .#b#a#.# #b#.#a## #b#.#a## .#b#a#.# ..#.#...""",
    ),
}


def picture(inks: dict[str, str], halves: str) -> bytes:
    rows = [half + half[::-1] for half in halves.split()]
    colours = {mark: ImageColor.getcolor(ink, "RGBA") for mark, ink in (COMMON_INKS | inks).items()}
    image = Image.new("RGBA", (len(rows[0]), len(rows)))
    image.putdata([colours[mark] for row in rows for mark in row])
    size = (image.width * PIXEL_SIZE, image.height * PIXEL_SIZE)
    file = io.BytesIO()
    image.resize(size, Image.Resampling.NEAREST).save(file, "PNG")
    return file.getvalue()


def main() -> None:
    files = {
        SHEET.name: SHEET.read_bytes(),
        "types.json": json.dumps({"types": TYPES}, indent=2).encode(),
        **{f"{name}.png": picture(*sprite) for name, sprite in SPRITES.items()},
    }
    with ZipFile(SHEET.with_suffix(".zip"), "w") as archive:
        for name, data in files.items():
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED)  # Undated, so that it repeats.


if __name__ == "__main__":
    main()
