from dataclasses import replace

import pytest

from kaijudex.rules.monster_names import default_name
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.rules.species import Rarity, Species
from kaijudex.rules.world import World

LONG = "x" * 40


def monster(name, species=None, **entry):
    return OwnedMonster(1, name, "bug", 20, 0, True, {"wait": 0}, species=species, **entry)


@pytest.mark.parametrize(("exp", "level"), [(0, 1), (9, 1), (10, 2), (39, 4), (40, 5), (90, 10)])
def test_a_level_takes_ten_exp(exp, level):
    assert replace(monster("Rex"), exp=exp).level == level


def test_levels_5_10_and_20_each_add_a_star_to_the_species():
    rare = monster("Rex", "onix", species_stars=3)
    levels = (1, 4, 5, 9, 10, 19, 20, 99)
    stars = [replace(rare, exp=10 * (level - 1)).stars for level in levels]
    assert stars == [3, 3, 4, 4, 5, 5, 6, 6]
    assert monster("Rex").stars == 1


def test_a_species_has_stars_by_rarity_and_more_than_its_first_parent_up_to_four():
    rows = [  # Evolutions come before their parents, since the file's order must not matter.
        ("adult", "common", ["elder"], 4),
        ("elder", "common", [], 4),
        ("youth", "common", ["adult"], 3),
        ("hero", "legendary", [], 4),
        ("mixed", "common", [], 2),
        ("egg", "common", ["hero", "mixed"], 1),
        ("cub", "uncommon", ["youth"], 2),
        ("second parent", "rare", ["mixed"], 3),
    ]
    world = World(
        [
            Species(name, "bug", ("Asia",), rarity=Rarity(rarity), evolves_into=tuple(into))
            for name, rarity, into, _ in rows
        ]
    )
    assert [world.stars(one) for one in world.all_species] == [row[-1] for row in rows]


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
