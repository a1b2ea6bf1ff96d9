import io
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from tests.support.data import ASIA_TYPES, BEATEN, LOST, OWNERS_POKEDEX, ROOT
from tests.support.programs import kaijudex, python


@pytest.fixture(autouse=True)
def _migrated(sqlite_url, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", sqlite_url)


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


def test_options_pick_whose_data_before_or_after_the_command():
    changed = kaijudex("--server", 5, "monster", "create", "Rex", "--user", 6)
    assert "server 5, as user 6" in changed.err
    assert kaijudex("--json", "monster", "show", "--server", 5, "--user", 6).json["name"] == "Rex"
    assert kaijudex("monster", "show").code == 1
    assert [s["id"] for s in kaijudex("server", "list", "--json").json["servers"]] == [5]
    assert kaijudex("privacy", "export", "--server", 5, "--user", 6).json["monsters"]
    kaijudex("privacy", "delete", "--server", 5, "--user", 6)
    assert kaijudex("server", "list", "--json").json["servers"][0]["monsters"] == 0
    kaijudex("server", "remove", 5)
    assert kaijudex("server", "list", "--json").json == {"servers": []}


def test_the_monster_example():
    kaijudex("monster", "create", "Rex", "--hp", 18)
    for attack in ("slash", "earthquake", "tornado", "ice_storm"):
        last = kaijudex("monster", "learn", attack)
    assert "dropped its weakest attack, Wait" in last.out
    monster = kaijudex("monster", "learn", "Sneak", "Attack", "--json").json
    assert monster["attacks"] == {"slash": 2, "tornado": 4, "ice_storm": 3, "sneak_attack": 1}
    assert (monster["dropped"], monster["current_hp"], monster["type"]) == (
        "earthquake",
        18,
        "Normal",
    )


def test_the_roster():
    for name in ("Rex", "Zed"):
        kaijudex("monster", "create", name)
    kaijudex("monster", "learn", "slash", "--monster", "rex")
    assert kaijudex("monster", "forget", "wait", "--monster", "rex", "--json").json["attacks"] == {
        "slash": 2
    }
    kaijudex("monster", "rename", "Rex", "Max")
    assert kaijudex("monster", "select", "Max", "--json").json["active"]
    kaijudex("monster", "release", "Max")
    assert kaijudex("monster", "list").out == "Zed (Normal): 20 HP, 0 exp, active\n"


def test_importing_the_owners_file():
    Path("mine.txt").write_bytes(OWNERS_POKEDEX)
    dry = kaijudex("pokedex", "import", "mine.txt", "--dry-run")
    assert "31 Pokémon" in dry.out
    assert "0ceania" in dry.err
    assert "add --yes" in kaijudex("pokedex", "import", "mine.txt").err
    assert kaijudex("pokedex", "continent", "Asia", "--json").json["total"] > 13

    assert kaijudex("pokedex", "import", "mine.txt", stdin=b"y\n").code == 0
    asia = kaijudex("pokedex", "continent", "asia", "--json").json
    assert (asia["continent"], asia["total"], asia["types"]) == ("Asia", 13, ASIA_TYPES)

    kaijudex("pokedex", "import", "-", "--yes", "--fix-typos", stdin=OWNERS_POKEDEX)
    world = kaijudex("pokedex", "world", "--json").json
    assert world["continents"]["Oceania"]["total"] == 10

    kaijudex("pokedex", "export", "out.csv")
    assert kaijudex("pokedex", "reset").code == 0
    kaijudex("pokedex", "import", "out.csv", "--yes")
    assert kaijudex("pokedex", "world", "--json").json == world


def test_lookups():
    assert kaijudex("pokedex", "pokemon", "Ivysaur").out == "ivysaur (grass): Asia, Antarctica\n"
    assert kaijudex("pokedex", "type", "dragon", "--json").json["total"] == 3
    assert kaijudex("pokedex", "count", "ivysaur,", "bulbasaur").out == "grass 2\n"
    assert kaijudex("pokedex", "count", "Mr.", "Mime,", "mew", "--json").json["total"] == 2
    route = kaijudex("pokedex", "route", "ivysaur", "fearow", "--json").json
    assert route["continents"] in (["Asia"], ["Antarctica"])
    assert kaijudex("pokedex", "continent", "south", "america").out.startswith("South America: ")


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["battle", "missing.txt"], 1, "Cannot use missing.txt: No such file"),
        (["battle", "."], 1, "Is a directory"),
        (["battle", "-"], 1, "empty"),
        (["pokedex", "continent", "Asai"], 1, "Did you mean “Asia”?"),
        (
            ["pokedex", "continent", "\x1b[2J"],
            1,
            "“\ufffd[2J”. See them all in kaijudex pokedex world.",
        ),
        (["pokedex", "export", "no/folder.csv"], 1, "Cannot use no/folder.csv"),
        (["history", "show", 10**30], 1, "has no #"),
        (["monster", "show", "--server", 2**63], 2, "up to 19 digits"),
        (["pokedex", "export", "kaijudex.sqlite3"], 1, "already exists"),
        (["pokedex", "world", "--chart", "world.jpg"], 1, "ends in .png"),
        (["db", "backup", "no/folder"], 1, "Cannot use no/folder: "),
        (["battle"], 2, "Missing argument"),
        (["run"], 1, "DISCORD_TOKEN is not set"),
    ],
)
def test_refusals_and_wrong_usage(arguments, code, message):
    outcome = kaijudex(*arguments)
    assert outcome.code == code, outcome.err
    assert outcome.out == "", outcome.err
    assert message in outcome.err


def test_a_terminal_gets_a_progress_bar_and_standard_output_stays_clean():
    screen, terminal = pytest.importorskip("pty").openpty()
    command = [sys.executable, "-m", "kaijudex", "battle", ROOT / "data/monsters2.txt"]
    output = subprocess.check_output(command, stderr=terminal, env={**os.environ, "TERM": "xterm"})
    assert b"Fighting" in os.read(screen, 65536)
    assert output == b"Oh no! The space monsters won thanks to Mechagodzilla\n"
    os.close(screen)
    os.close(terminal)


def test_the_demo_shows_the_four_uses_and_an_invasion_on_a_database_of_its_own(tmp_path):
    demo = python("-m", "kaijudex", "demo", url=f"sqlite:///{tmp_path}/untouched.sqlite3")
    assert (demo.code, demo.err) == (0, "")
    for expected in (
        "Running upgrade",
        "Gezora, Varan",
        "ivysaur",
        "learned Slash",
        "4 of 4 defeated",
    ):
        assert expected in demo.out
    assert not (tmp_path / "untouched.sqlite3").exists()
