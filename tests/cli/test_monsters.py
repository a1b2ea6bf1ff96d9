import pytest

from tests.support.data import MEMBER
from tests.support.programs import kaijudex
from tests.support.scenes.monsters import give

pytestmark = pytest.mark.usefixtures("migrated")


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
    kaijudex("monster", "release", "Max", "--yes")
    assert kaijudex("monster", "list").out == "Zed (Normal): 20 HP, 0 exp, active\n"


def test_json_holds_the_level_species_and_second_type(store, url):
    give(store, MEMBER, "weedle", exp=25)
    member = ("--server", MEMBER.server_id, "--user", MEMBER.user_id, "--json")
    shown = kaijudex("monster", "show", *member, url=url).json
    assert (shown["name"], shown["species"]) == ("weedle", "weedle")
    assert (shown["level"], shown["second_type"]) == (3, "poison")
    assert kaijudex("monster", "list", *member, url=url).json == {"monsters": [shown]}
