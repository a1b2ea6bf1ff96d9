import os
import subprocess
import sys

import pytest

from tests.support.data import ROOT
from tests.support.programs import kaijudex

pytestmark = pytest.mark.usefixtures("migrated")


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
    assert message in outcome.err.replace("\\", "/")


def test_a_terminal_gets_a_progress_bar_and_standard_output_stays_clean():
    screen, terminal = pytest.importorskip("pty").openpty()
    command = [sys.executable, "-m", "kaijudex", "battle", ROOT / "data/monsters2.txt"]
    output = subprocess.check_output(command, stderr=terminal, env={**os.environ, "TERM": "xterm"})
    assert b"Fighting" in os.read(screen, 65536)
    assert output == b"Oh no! The space monsters won thanks to Mechagodzilla\n"
    os.close(screen)
    os.close(terminal)


def test_a_refusal_names_the_terminal_command_and_leaves_the_users_text_alone():
    assert kaijudex("pokedex", "continent", "my /monster").err == (
        "No continent is called “my /monster”. See them all in kaijudex pokedex world.\n"
    )
