import io
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

from kaijudex.services import open_store
from kaijudex.services.invasion import start_and_end
from kaijudex.settings import Settings
from tests.support.data import BEATEN, FIXTURES, LOST, MEMBER, ROOT, SERVER
from tests.support.programs import kaijudex
from tests.support.scenes.battles import upload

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
    assert "Godzilla defeated: Hedorah" in lost.err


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


@pytest.mark.parametrize(
    ("sample", "godzilla", "waiting", "notes"),
    [
        ("21-battle-id-column.csv", ["Brumlok"], ["Quillet"], ["column “Monster”"]),
        ("22-battle-markdown.txt", ["Brumlok"], ["Quillet"], ["“***”", "# marks"]),
        (
            "23-battle-guardian-variants.txt",
            [],
            ["Godzilla (Classic)", "Quillet"],
            ["“Godzilla (Classic)” fought as a space monster. Did you mean Godzilla?"],
        ),
        ("24-battle-comma-line.txt", ["Gigan, Hedorah, Varan"], [], ["line 1", "one name a line"]),
        (
            "25-battle-near-misses.txt",
            [],
            ["Hedorah", "Godzzila", "Mortha", "**Godzilla**", "Godzilla!!"],
            [f"“{name}” fought" for name in ("Godzzila", "Mortha", "**Godzilla**", "Godzilla!!")],
        ),
    ],
)
def test_files_as_people_keep_them(sample, godzilla, waiting, notes):
    fought = kaijudex("battle", FIXTURES / "battles" / sample, "--json")
    assert fought.json["godzilla"] == godzilla
    assert fought.json["waiting"] == waiting
    from_history = kaijudex("history", "show", 1)
    for note in notes:
        assert note in fought.err
        assert note in from_history.err


def test_saved_arrivals_fight_the_same_battle_again():
    first = kaijudex("battle", "-", stdin=b"1. Monster\n2. Gigan\n3. Godzilla")
    assert "thanks to Gigan" in first.out
    kaijudex("history", "show", 1, "--arrivals", "arrivals.txt")
    assert kaijudex("battle", "arrivals.txt").out == first.out


def test_steps_as_text_and_as_json():
    names = b"Mothra\nGigan\nOrga\ngodzilla"
    assert kaijudex("battle", "-", "--steps", stdin=names).out.splitlines() == [
        "1. Mothra finds the line empty, and does nothing. Waiting: 0",
        "2. Gigan joins the back of the line. Waiting: 1",
        "3. Orga joins the back of the line. Waiting: 2",
        "4. Godzilla defeats Gigan, the first in line. Waiting: 1",
        "Oh no! The space monsters won thanks to Orga",
    ]
    steps = kaijudex("history", "show", 1, "--steps", "--json").json["steps"]
    assert steps[2:] == [
        {"arrival": "Orga", "defeated": None, "waiting": 2},
        {"arrival": "godzilla", "defeated": "Gigan", "waiting": 1},
    ]
    assert "steps" not in kaijudex("history", "show", 1, "--json").json


def test_a_chart_is_the_same_from_history_and_a_bad_path_stores_nothing():
    for path in ("chart.jpg", "missing/chart.png"):
        assert kaijudex("battle", "-", "--chart", path, stdin=BEATEN).code == 1
    assert kaijudex("battle", "-", "--chart", "now.png", "--json", stdin=BEATEN).json["id"] == 1
    kaijudex("history", "show", 1, "--chart", "later.png")
    assert Path("now.png").read_bytes().startswith(b"\x89PNG")
    assert Path("now.png").read_bytes() == Path("later.png").read_bytes()


def test_a_list_below_the_oldest_entry_or_of_another_kind_is_empty():
    kaijudex("battle", "-", stdin=BEATEN)
    assert kaijudex("history", "list", "--before", 1, "--json").json["battles"] == []
    assert kaijudex("history", "list", "--kind", "invasions", "--json").json["battles"] == []


def test_stats_count_an_invasion_apart_and_within_the_total(sqlite_url):
    with closing(open_store(Settings(database_url=sqlite_url))) as store:
        upload(store, MEMBER, "Gigan", "Mothra")
        start_and_end.start(store, MEMBER)
        start_and_end.retreat(store, MEMBER)
    found = kaijudex("history", "stats", "--json", "--server", SERVER, url=sqlite_url).json
    expected = {"battles": 2, "invasions": 1, "guardians_won": 1, "space_monsters_won": 1}
    assert expected.items() <= found.items()
