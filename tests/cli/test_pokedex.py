import pytest

from tests.support.programs import kaijudex

pytestmark = pytest.mark.usefixtures("migrated")


def test_lookups():
    assert kaijudex("pokedex", "pokemon", "Ivysaur").out == "ivysaur (grass): Asia, Antarctica\n"
    assert kaijudex("pokedex", "type", "dragon", "--json").json["total"] == 3
    assert kaijudex("pokedex", "count", "ivysaur,", "bulbasaur").out == "grass 2\n"
    assert kaijudex("pokedex", "count", "Mr.", "Mime,", "mew", "--json").json["total"] == 2
    route = kaijudex("pokedex", "route", "ivysaur", "fearow", "--json").json
    assert route["continents"] in (["Asia"], ["Antarctica"])
    assert kaijudex("pokedex", "continent", "south", "america").out.startswith("South America: ")
