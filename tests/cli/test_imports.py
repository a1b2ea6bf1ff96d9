from pathlib import Path

import pytest

from tests.support.data import ASIA_TYPES, OWNERS_POKEDEX
from tests.support.programs import kaijudex

pytestmark = pytest.mark.usefixtures("migrated")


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
