import io
import json
import subprocess
import sys
import unicodedata
import zipfile
import zlib
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

import pytest
from PIL import Image

from kaijudex.admin import upkeep
from kaijudex.formats import picture_file, world_zip
from kaijudex.formats.limits import MIB
from kaijudex.pictures.portraits import art_from, stored_art
from kaijudex.rules.species import Look
from tests.support.data import all_rows
from tests.support.programs import interrupted, kaijudex
from tests.support.wine import needs_a_memory_cap, opens_a_workbook
from tests.support.workbooks import sheet, xlsx
from tests.support.zips import BLUE, RED, picture, shows, zipped

pytestmark = pytest.mark.usefixtures("migrated")

SHEET = "Name,Type,Place,Picture\nFlabébé,Lava,Isle,\nType: Null,Mud,Isle,art/07.png\nOx,Mud,Bog,\n"
WORLD = {"world.csv": SHEET, "Flabébé.png": picture(RED), "art/07.png": picture(BLUE)}


def bring(files, *flags):
    Path("world.zip").write_bytes(files if isinstance(files, bytes) else zipped(files))
    return kaijudex("pokedex", "import", "world.zip", "--yes", "--json", *flags)


def exported(*flags):
    with zipfile.ZipFile(io.BytesIO(kaijudex("pokedex", "export", "--art", *flags).raw)) as archive:
        return {name.removeprefix("pictures/"): archive.read(name) for name in archive.namelist()}


def has_art(name):
    return kaijudex("pokedex", "pokemon", name, "--json").json["has_art"]


def noise(seed, side=500):
    file = io.BytesIO()
    Image.frombytes("RGBA", (side, side), Random(seed).randbytes(4 * side**2)).save(file, "PNG")
    return file.getvalue()


def claiming(side):
    """A small PNG whose header says that it is this wide and high."""
    png = picture()
    header = b"IHDR" + side.to_bytes(4) * 2 + png[24:29]
    return png[:12] + header + zlib.crc32(header).to_bytes(4) + png[33:]


def patched(archive, offset, value):
    """The zip with a field of its last entry changed."""
    at = archive.rindex(b"PK\1\2") + offset
    return archive[:at] + value + archive[at + len(value) :]


def test_an_export_with_art_is_the_same_world_on_another_server(url, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", url)
    types = json.dumps({"types": {"lava": "ice", "mud": "ghost"}})
    assert bring(WORLD | {"types.json": types}).json["pictures"] == 2
    first = exported()
    assert json.loads(first["types.json"]) == kaijudex("pokedex", "types", "--json").json
    assert json.loads(first["types.json"]) == json.loads(types)
    assert shows(first["Flabébé.png"], RED)

    whole = kaijudex("pokedex", "export", "--art").raw
    assert kaijudex("pokedex", "import", "-", "-y", "--server", 2, stdin=whole).code == 0
    assert exported("--server", 2) == first
    assert list(map(has_art, ("flabebe", "type null", "ox"))) == [True, True, False]


@pytest.mark.parametrize(
    ("name", "encoding", "folder"),
    [
        ("Ørnã", "cp850", "World\\"),
        ("Żółw", "cp852", "World/"),
        ("Дракон", "cp866", "Мир/"),
        ("ゴジラ", "cp932", ""),
        ("Ørnã ゴジラ", "utf-8", "./World/"),
    ],
)
def test_zips_as_windows_and_macos_make_them(name, encoding, folder):
    file = unicodedata.normalize("NFD" if encoding == "utf-8" else "NFC", f"{folder}{name}.PNG")
    clutter = ("Thumbs.db", "desktop.ini", ".DS_Store", "~$world.xlsx", "README.txt", "art/")
    files = {
        f"{folder}world.csv": f"name,type,place\n{name},Fire,Isle\n",
        file: picture(),
        "__MACOSX/._world.csv": b"\0\5",
        **{folder + junk: b"" for junk in clutter},
    }
    flags = {"cp852": "windows-1250", "cp866": "cp866", "cp932": "Shift JIS"}
    flags = ["--encoding", flags[encoding]] if encoding in flags else []
    result = bring(zipped(files, names_in=encoding), *flags).json
    assert (result["pictures"], result["notes"][1:]) == (1, [])
    assert has_art(name)


def test_a_slip_in_types_json_is_named():
    types = json.dumps({"types": {"lava": "fier", "mud": " Ground"}})
    assert "types.json: “fier”." in bring(WORLD | {"types.json": types}).json["notes"][-1]


@opens_a_workbook
def test_a_workbook_in_a_zip_is_its_sheet():
    book = xlsx(Sea=sheet(["Velmi,Water,Lagoon"]))
    files = zipped({"sea.xlsx": book, "velmi.png": picture()}, compression=zipfile.ZIP_STORED)
    assert bring(files).json["pictures"] == 1


def test_pictures_are_upright_small_and_bare_and_keep_their_transparency():
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Secret camera"
    frames = {"save_all": True, "append_images": [Image.new("RGB", (200, 200), BLUE)]}
    bring(
        {
            "Mew.jpg": picture(size=(2000, 1000), format="JPEG", exif=exif, comment="Secret"),
            "Onix.webp": picture((*BLUE, 128), format="WEBP"),
            "Abra.gif": picture(RED, format="GIF", **frames),
        }
    )
    files = exported()
    assert Image.open(io.BytesIO(files["mew.jpg"])).size == (256, 512)
    assert b"Secret" not in files["mew.jpg"]
    assert Image.open(io.BytesIO(files["onix.png"])).getpixel((9, 9))[3] == 128
    assert shows(files["abra.png"], RED)


def test_a_shaded_cut_out_is_drawn_with_all_its_shades():
    shaded = Image.frombytes("RGBA", (272, 272), Random(1).randbytes(4 * 272**2))
    sprite = picture_file.scale_one(picture_file.Upload("a.png", noise(1, 272))).sprite
    with art_from(lambda _: sprite):
        assert (
            stored_art(Look("Ox", ("mud",), "ox")._replace(art="a")).tobytes() == shaded.tobytes()
        )


def test_each_picture_that_is_left_out_is_named():
    bad = {
        "Abra.png": (claiming(32_000), "pixels"),
        "Kadabra.png": (claiming(8_000), "pixels"),
        "Alakazam.png": (claiming(5_001), "25,000,000 pixels"),
        "Onix.png": (noise(1, 50)[:5000], "Damaged"),
        "Golem.png": (picture(format="BMP"), "Not a PNG"),
        "Seel.png": (bytes(picture_file.MAX_BYTES + 1), "MiB"),
        "Gastly.png": (picture((0, 0, 0, 0)), "transparent"),
        "Ditto.jpg": (picture(), "wrong extension"),
        "more/mew.png": (picture(), "another fits"),
        "Nobody.png": (picture(), "no single species"),
        "../Eevee.png": (picture(), "outside"),
        "more.zip": (zipped(WORLD), "inside a zip"),
    }
    result = bring({"Mew.png": picture()} | {name: data for name, (data, _) in bad.items()}).json
    assert result["pictures"] == 2
    for name, (_, cause) in bad.items():
        assert any(f"“{name}”" in note and cause in note for note in result["notes"]), name


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: patched(zipped(WORLD), 24, (3000 * MIB).to_bytes(4, "little")), "07.png”, that"),
        (lambda: patched(zipped(WORLD), 24, (9).to_bytes(4, "little")), "07.png” is damaged"),
        (lambda: patched(zipped(WORLD), 8, b"\1"), "07.png” is encrypted"),
        (lambda: zipped(WORLD, compression=zipfile.ZIP_BZIP2), "world.csv” is packed"),
        (lambda: zipped(WORLD)[:-30], "cut short"),
        (lambda: zipped({f"{n:60000}": b"" for n in range(80)}), "over 10 files"),
        (lambda: zipped({f"{n}.png": b"" for n in range(11)}), "over 10 files"),
        (lambda: zipped({"inner.zip": zipped(WORLD)}), "inner.zip"),
        (lambda: zipped(WORLD | {"old.csv": SHEET}), "“world.csv”, “old.csv”"),
        (lambda: zipped(WORLD | {"types.json": "[" * 9999}), "types.json"),
        (lambda: zipped(WORLD | {"types.json": " " * MIB + "{}"}), "over the limit of 1 MiB"),
        (lambda: zipped({"nobody.png": picture()}), "nobody.png"),
        (lambda: zipped({"Ox.png": noise(1)}), "no room for “Ox.png”"),
    ],
)
def test_a_refused_zip_leaves_the_old_world_whole(make, cause, sqlite_url, monkeypatch):
    monkeypatch.setenv("KAIJUDEX_ART_QUOTA_MIB", "1")
    monkeypatch.setattr(world_zip, "MAX_ENTRIES", 10)
    kaijudex("pokedex", "import", "-", "-y", stdin=SHEET.encode())
    before = all_rows(sqlite_url)
    refused = bring(make())
    assert (refused.code, cause in refused.err) == (1, True), refused.err
    assert all_rows(sqlite_url) == before


def test_a_jpeg_may_have_more_pixels_than_other_pictures():
    Image.new("L", (7000, 7000)).save(file := io.BytesIO(), "JPEG")
    art = picture_file.scale_one(picture_file.Upload("Mew.jpg", file.getvalue()))
    assert Image.open(io.BytesIO(art.picture)).size == (512, 512)


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has no cap on memory")
@needs_a_memory_cap
def test_the_picture_that_passes_a_cap_is_named_and_none_is_tried_again(monkeypatch):
    started, start = [], subprocess.Popen.__init__
    monkeypatch.setattr(picture_file, "_MAX_MEMORY_BYTES", 150 * MIB)
    monkeypatch.setattr(
        subprocess.Popen, "__init__", lambda *a, **k: started.append(start(*a, **k))
    )
    Image.new("RGBA", (5000, 5000)).save(file := io.BytesIO(), "PNG", compress_level=1)
    refused = bring({"Abra.png": picture(), "Mew.png": file.getvalue(), "Onix.png": picture()})
    assert "“Mew.png” takes too much time or memory" in refused.err
    assert len(started) == 1


def test_the_quota_counts_the_art_that_stays(monkeypatch):
    monkeypatch.setenv("KAIJUDEX_ART_QUOTA_MIB", "2")
    assert bring({"Mew.png": noise(1)}).code == bring({"Mew.png": noise(2)}).code == 0
    assert "no room for “Onix.png”" in bring({"Onix.png": noise(3)}).err


def test_art_follows_its_species(store, url, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", url)
    Path("ox.png").write_bytes(picture())
    assert bring(WORLD, "--dry-run").json["pictures"] == 2
    assert not all_rows(url)["art_files"]
    bring(WORLD)
    kaijudex("pokedex", "edit", "ox", "--picture", "ox.png")
    kaijudex("pokedex", "edit", "ox", "--set", "name=Yak")
    assert has_art("yak")

    smaller = b"name,type,place\nYAK,Mud,Bog\nFlab\xc3\xa9b\xc3\xa9,Lava,Isle\n"
    assert "1 picture goes too" in kaijudex("pokedex", "import", "-", "-y", stdin=smaller).out
    assert exported().keys() == {"YAK.png", "Flabébé.png", "pokedex.csv", "types.json"}
    assert "1 picture goes too" in kaijudex("pokedex", "remove", "yak", stdin=b"y").err
    assert len(all_rows(url)["species_art"]) == 1
    assert "1 picture goes too" in kaijudex("pokedex", "reset", stdin=b"y").err
    assert len(all_rows(url)["art_files"]) == 3
    upkeep.sweep(store, datetime.now(UTC) + timedelta(days=30))
    assert not all_rows(url)["art_files"]


@pytest.mark.parametrize(
    ("statement", "is_new"),
    [
        ("UPDATE pokedexes", False),
        ("INSERT INTO species_art", False),
        ("DELETE FROM art", True),
    ],
)
def test_a_killed_import_leaves_one_whole_world(store, url, monkeypatch, statement, is_new):
    monkeypatch.setenv("DATABASE_URL", url)
    bring({"Mew.png": picture()})
    old = exported()
    Path("world.zip").write_bytes(zipped({**WORLD, "nobody.png": picture()}))
    command = ("pokedex", "import", "world.zip", "--yes")
    assert interrupted("kill", statement, *command, url=url).code in (-9, 9)
    upkeep.sweep(store, datetime.now(UTC) + timedelta(hours=1))
    assert has_art("flabebe") if is_new else exported() == old
    assert len(all_rows(url)["art_files"]) == (3 if is_new else 1)  # Mew's is kept for an undo.


@pytest.mark.parametrize("failure", [TypeError, AttributeError, ImportError])
def test_our_own_failure_is_not_blamed_on_the_picture(monkeypatch, failure):
    def fail(*_):
        raise failure

    file = picture()
    monkeypatch.setattr(Image.Image, "thumbnail", fail)
    with pytest.raises(failure):
        picture_file._decoded(file)


def test_a_decoder_that_the_host_lacks_is_not_blamed_on_the_picture(monkeypatch):
    upload = picture_file.Upload("Ox.webp", picture(format="WEBP"))
    monkeypatch.setattr("PIL.WebPImagePlugin.SUPPORTED", False)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", Image.MAX_IMAGE_PIXELS)
    with pytest.raises(UserWarning, match="WEBP support"):
        list(picture_file._scale_for_a_turn([upload]))
