"""Each way to run a command prints the JSON fields that docs/commands.md gives it."""

import re
from pathlib import Path

import pytest

from tests.support.data import BEATEN, ONE_BUG, ROOT
from tests.support.programs import kaijudex
from tests.support.zips import picture, zipped

RUNS = """
battle battle.txt --steps; history list; history stats; history delete 1;
pokedex continent asia; pokedex pokemon mew; pokedex type fire; pokedex types; pokedex world;
pokedex count mew; pokedex route; pokedex route mew; pokedex edit mew;
pokedex edit mew --set rarity=rare; pokedex edit new --set type=slime --set continent=Moon;
pokedex types --set slime=ice; pokedex edit mew --picture mew.png;
pokedex edit mew --remove-picture; pokedex remove new --yes;
pokedex import art.zip --dry-run; pokedex import art.zip --yes;
pokedex import bug.csv --dry-run; pokedex import bug.csv --yes; pokedex reset --yes;
monster create Rex; monster learn slash; monster forget slash; monster show; monster list;
monster select Rex; monster rename Rex Max; monster attacks; monster release Max --yes;
server list; server settings 0; privacy delete --yes; server remove 0 --yes
"""


def documented_fields(command):
    page = (ROOT / "docs/commands.md").read_text("utf-8")
    (cell,) = re.findall(rf"^\| `kaijudex {command}\b.*\|(.*)\|$", page, re.MULTILINE)
    fields = re.findall(r"`(\w+)`", re.sub(r"\(.*?\)|, each with.*", "", cell))
    if cell.startswith(" As "):
        return documented_fields(f"{command.split()[0]} {fields[0]}") | set(fields[1:])
    return set(fields)


@pytest.mark.usefixtures("migrated")
def test_every_documented_field_is_printed():
    files = {"battle.txt": BEATEN, "bug.csv": ONE_BUG, "mew.png": picture()}
    for name, data in (files | {"art.zip": zipped({"mew.png": picture()})}).items():
        Path(name).write_bytes(data)
    for words in map(str.split, RUNS.split(";")):
        command = "battle" if words[0] == "battle" else " ".join(words[:2])
        fields = documented_fields(command)
        assert fields
        assert fields <= kaijudex(*words, "--json").json.keys(), words
