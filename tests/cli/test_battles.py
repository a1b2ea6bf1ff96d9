import io
from pathlib import Path

import pytest
from PIL import Image

from tests.support.data import BEATEN, LOST, ROOT
from tests.support.programs import kaijudex

pytestmark = pytest.mark.usefixtures("migrated")


def test_the_sample_battles_as_text():
    beaten = kaijudex("battle", ROOT / "data/monsters1.txt")
    assert beaten.out.splitlines() == [
        "The space monsters were beaten!",
        "Godzilla defeated: Moguera",
        "Mothra defeated: Gezora, Varan",
    ]
    assert "the local data" in beaten.err
    lost = kaijudex("battle", "-", stdin=LOST)
    assert (lost.code, lost.out) == (0, "Oh no! The space monsters won thanks to Mechagodzilla\n")


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        (BEATEN, ["guardians", ["Moguera"], ["Gezora", "Varan"], None]),
        (b"Godzilla\nGigan", ["space_monsters", [], [], "Gigan"]),
        (b"Mothra", ["guardians", [], [], None]),
    ],
)
def test_a_battle_as_json_is_the_same_from_history(file, expected):
    battle = kaijudex("battle", "-", "--json", stdin=file).json
    assert [battle[key] for key in ("winner", "godzilla", "mothra", "first_in_line")] == expected
    assert kaijudex("history", "show", battle["id"], "--json").json == battle


def test_history():
    for file in (BEATEN, LOST):
        kaijudex("battle", "-", stdin=file)
    assert [b["id"] for b in kaijudex("history", "list", "--json").json["battles"]] == [2, 1]
    assert "--before 2" in kaijudex("history", "list", "--limit", 1).err
    assert kaijudex("history", "show", 1, "--arrivals", "-").raw.split() == BEATEN.split()
    kaijudex("history", "delete", "#1")
    assert kaijudex("history", "stats", "--json", "--chart", "stats.png").json["battles"] == 1
    assert Image.open(io.BytesIO(Path("stats.png").read_bytes())).format == "PNG"
