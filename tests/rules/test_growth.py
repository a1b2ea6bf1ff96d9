from dataclasses import replace

import pytest

from kaijudex.rules.monster_names import default_name
from kaijudex.rules.owned_monster import OwnedMonster

LONG = "x" * 40


def monster(name, species=None, **entry):
    return OwnedMonster(1, name, "bug", 20, 0, True, {"wait": 0}, species=species, **entry)


@pytest.mark.parametrize(("exp", "level"), [(0, 1), (9, 1), (10, 2), (39, 4), (40, 5), (90, 10)])
def test_a_level_takes_ten_exp(exp, level):
    assert replace(monster("Rex"), exp=exp).level == level


@pytest.mark.parametrize(
    ("name", "species", "shown_as", "shown"),
    [
        ("weedle", "weedle", None, "Weedle"),
        ("weedle 12", "weedle", None, "Weedle 12"),
        ("mr.mime 2", "mr.mime", "Mr. Mime", "Mr. Mime 2"),
        ("unit 7", "unit 7", None, "Unit 7"),
        (LONG[:30] + " 2", LONG, None, "X" + LONG[:29] + " 2"),
        ("spike", "weedle", None, "spike"),
        ("rex", None, None, "rex"),
    ],
)
def test_only_a_name_taken_from_the_species_is_shown_differently(name, species, shown_as, shown):
    assert monster(name, species, shown_as=shown_as).shown_name == shown


def test_a_default_name_avoids_both_stored_and_shown_names():
    others = [monster("mr.mime", "mr.mime", shown_as="Mr. Mime"), monster("MR. MIME 2")]
    assert default_name("Mr. Mime", others) == "Mr. Mime 3"


def test_a_given_name_does_not_change_the_portrait():
    assert monster("Spike", "weedle").look == monster("weedle", "weedle").look
