import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.data import ONE_BUG, ROOT, all_rows
from tests.support.programs import kaijudex
from tests.support.surface import terminal_commands

pytestmark = pytest.mark.usefixtures("migrated")


def test_options_pick_whose_data_before_or_after_the_command():
    changed = kaijudex("--server", 5, "monster", "create", "Rex", "--user", 6)
    assert "server 5, as user 6" in changed.err
    assert kaijudex("--json", "monster", "show", "--server", 5, "--user", 6).json["name"] == "Rex"
    assert kaijudex("monster", "show").code == 1
    assert [s["id"] for s in kaijudex("server", "list", "--json").json["servers"]] == [5]
    assert kaijudex("privacy", "export", "--server", 5, "--user", 6).json["monsters"]
    kaijudex("privacy", "delete", "--yes", "--server", 5, "--user", 6)
    assert kaijudex("server", "list", "--json").json["servers"][0]["monsters"] == 0
    kaijudex("server", "remove", 5, "--yes")
    assert kaijudex("server", "list", "--json").json == {"servers": []}


ASKING = {
    "server remove": "0",
    "privacy delete": "",
    "monster release": "Rex",
    "pokedex remove": "weedle",
    "pokedex reset": "",
    "pokedex undo": "",
    "pokedex import": "two.csv",
}


def test_every_command_with_yes_is_tried_below():
    commands = terminal_commands().items()
    found = {name for name, command in commands if "yes" in (p.name for p in command.params)}
    assert found == {f"kaijudex {name}" for name in ASKING}


@pytest.mark.parametrize("command", ASKING)
def test_without_yes_a_pipe_is_asked_too_and_silence_is_no(command, sqlite_url):
    Path("two.csv").write_bytes(ONE_BUG + b"\npidgey,flying,Asia")
    kaijudex("pokedex", "import", "two.csv", "--yes")
    Path("two.csv").write_bytes(ONE_BUG + b"\nonix,rock,Asia")
    kaijudex("monster", "create", "Rex")
    before, words = all_rows(sqlite_url), f"{command} {ASKING[command]}".split()

    for answer in (b"n\n", b"\n", b""):
        refused = kaijudex(*words, stdin=answer)
        assert refused.code == 1
        assert "[y/N] \nNothing was changed" in refused.err
        assert all_rows(sqlite_url) == before
    assert kaijudex(*words, stdin=b"Yes\r\n").code == 0
    assert all_rows(sqlite_url) != before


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
