"""Zips as people have them. The named ones are in tests/fixtures/worlds."""

import io
import json

import pytest
from PIL import Image, ImageCms

from kaijudex.formats import picture_file
from tests.cli.test_art import bring, exported
from tests.support.programs import kaijudex
from tests.support.wine import opens_a_workbook
from tests.support.workbooks import sheet, xlsx
from tests.support.zips import BLUE, RED, picture, sample_zip, shows

pytestmark = pytest.mark.usefixtures("migrated")

THREE = ["Brumlok", "Quillet", "Dornax"]
DEX = "id,Name,Type,Place\n1,Brumlok,Fire,Isle\n2,Quillet,Ice,Isle\n3,Dornax,Rock,Isle\n"
MOVES = "id,Name,Type\n1,Spark,Fire\n2,Gust,Flying\n3,Bite,Dark\n4,Slam,Normal\n"
ART = {f"art/{name}.png": picture() for name in THREE}


def as_json(table):
    header, *rows = (line.split(",") for line in table.splitlines())
    return json.dumps([dict(zip(header, row, strict=True)) for row in rows])


@pytest.mark.parametrize(
    ("name", "added", "pictures", "note"),
    [
        ("pictures-by-number", THREE, 3, ""),
        ("pictures-with-affixes", THREE, 3, ""),
        ("whole-site", THREE, 3, "from “data/dex.json”"),
        ("several-sheets", THREE, 3, "Left out these files: “spells.csv”"),
        ("own-types-json", THREE, 3, "Left out “types.json”"),
        ("pictures-and-credits", [], 2, "“credits.txt”"),
        ("pictures-and-credits-commas", [], 2, "“credits.txt”"),
        ("exported-by-1.2", ["Brumlok", "Type: Null", "Brumlok Elder"], 2, ""),
    ],
)
def test_a_sample(name, added, pictures, note):
    result = bring(sample_zip(name)).json
    assert (result["added"], result["pictures"], result["changed"]) == (added, pictures, [])
    assert bool(result["removed"]) == bool(added)
    assert note in " ".join(result["notes"])


def test_japanese_names_from_windows():
    result = bring(sample_zip("windows-japanese-names"), "--encoding", "cp932").json
    assert (result["added"], result["pictures"]) == (["ソヨガメ", "ヒノコロ", "十ネコ"], 3)


def test_an_svg_gets_one_note():
    result = bring(sample_zip("picture-is-svg")).json
    assert (result["added"], result["pictures"]) == (THREE, 1)
    assert result["notes"][1:] == ["SVG is not read. Save these as PNG: “stub.svg”."]


def test_odd_metadata_spoils_no_picture():
    assert bring(sample_zip("pictures-with-odd-metadata")).json["pictures"] == 5
    jpegs = [file for name, file in exported().items() if name.endswith(".jpg")]
    assert [Image.open(io.BytesIO(file)).size for file in jpegs] == [(80, 120)] * 2


def test_colour_profiles_become_srgb():
    bring(sample_zip("pictures-with-colour-profiles"))
    files = exported()
    assert all(shows(files[f"{name}.png"], (220, 60, 40)) for name in THREE[:2])


def test_avif_is_read_and_a_profile_keeps_transparency():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    avif = picture(RED, format="AVIF")
    uploads = [avif, picture((*BLUE, 128), icc_profile=profile), avif[:-20] + bytes(20), avif[:-9]]
    red, clear, *bad = picture_file.scale_some([picture_file.Upload("a", u) for u in uploads])
    assert shows(red.picture, RED)
    assert Image.open(io.BytesIO(clear.picture)).getpixel((9, 9)) == (*BLUE, 128)
    assert bad[-1] == "damaged"


def test_a_download_from_github():
    files = {
        "README.md": "| Name | Type |\n|-|-|\n| size | number |",
        "LICENSE": "Free, as in, beer",
        "CHANGELOG.md": "# 1.0\n- First",
        "package.json": '{"name": "dex", "contributors": [{"name": "Ada", "type": "Fire"}]}',
        "tsconfig.json": "// Ours\n{}",
        "requirements.txt": "pillow",
        ".github/logo.png": picture(),
        "node_modules/x/dex.csv": DEX,
        "src/data/moves.csv": MOVES,
        "src/data/monsters.json": as_json(DEX),
        "public/favicon-2.png": picture(BLUE),
        **{f"public/back/{name}.png": picture(BLUE) for name in THREE},
        **{f"public/front/{name}.png": picture(RED) for name in THREE},
    }
    result = bring({f"dex-main/{name}": data for name, data in files.items()}).json
    assert (result["added"], result["pictures"]) == (THREE, 3)
    assert shows(exported()["Quillet.png"], RED)


@pytest.mark.parametrize("top", ["Index", "xl", "_rels", ".art"])
def test_a_top_folder_may_have_any_name(top):
    files = {f"{top}/dex.csv": DEX, f"{top}/1.png": picture(), f"__MACOSX/{top}/._1.png": b"\0"}
    assert bring(files, "--dry-run").json["pictures"] == 1


@pytest.mark.parametrize(
    ("files", "added"),
    [
        ({"dex.csv": DEX, "dex.json": as_json(DEX.replace("Dornax", "dornax"))}, THREE),
        ({"dex.txt": "Brumlok,Fire,Isle\n", "notes.txt": "Draw, more, soon"}, THREE[:1]),
        ({"dex.csv": DEX, "broken.csv": b"\0\1\2"}, THREE),
        ({"thanks.txt": "Mew, Ada, CC0\nAbra, Bo, CC0", "Mew.png": picture()}, []),
        ({"sources.csv": "file,by,terms\nMew.png,Ada,CC0", "Mew.png": picture()}, []),
        ({"Credits.csv": "Name,Artist,Terms\nMew,Ada,CC0", "Mew.png": picture()}, []),
    ],
)
def test_which_file_is_the_sheet(files, added):
    assert bring(files | ART, "--dry-run").json["added"] == added


def test_where_the_pictures_settle_nothing_the_sheet_is_chosen():
    files = {"a/moves.csv": MOVES, "a/dex.csv": DEX, "a/1.png": picture()}
    refused = bring(files)
    assert (refused.code, "“moves.csv”, “dex.csv”" in refused.err) == (1, True)
    assert "--sheet" in refused.err
    for name in ("dex", "DEX.csv", "a\\dex.csv"):
        assert bring(files, "--sheet", name, "--dry-run").json["added"] == THREE
    assert "no sheet called “ex.csv”. It has “moves.csv”" in bring(files, "--sheet", "ex.csv").err


@opens_a_workbook
def test_a_zipped_workbooks_sheet_is_chosen_with_or_without_its_file():
    book = xlsx(Land=sheet(["Ox,Ground,Bog"]), Sea=sheet(["Velmi,Water,Lagoon"]))
    for name in ("Sea", "sea.xlsx:Sea"):
        result = bring({"sea.xlsx": book, "dex.csv": DEX}, "--sheet", name, "--dry-run")
        assert result.json["added"] == ["Velmi"]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("dex.csv", DEX + "4,Ox\n", "has no type"),
        ("dex.csv", "", "empty"),
        ("dex.json", as_json(DEX)[:-1], "not valid JSON"),
    ],
)
def test_a_refusal_names_its_file(name, data, cause):
    refused = bring({name: data, "Brumlok.png": picture()}).err
    assert cause in refused
    assert f"in the file “{name}”" in refused


def test_stored_art_that_hides_a_new_address_gets_a_note_once():
    bring({"dex.csv": DEX} | ART)
    linked = b"Name,Type,Place,Image\nBrumlok,Fire,Isle,https://example.org/b.png\n"
    first, again = (kaijudex("pokedex", "import", "-", "-y", stdin=linked).err for _ in range(2))
    assert "hides the new address of “Brumlok”" in first
    assert "hides" not in again
