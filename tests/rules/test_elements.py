from itertools import product

import pytest

from kaijudex.rules.elements import (
    STANDARD_TYPES,
    attacks_that_hurt,
    factor,
    has_edge,
    scaled,
    types_with_edge,
)

# Attacks, then the types against which they do double, half and nothing.
CHART = [
    ("slash double_hit", "", "rock steel", "ghost"),
    ("sneak_attack", "ghost psychic", "dark fairy fighting", ""),
    ("fire_storm", "bug grass ice steel", "dragon fire rock water", ""),
    ("ice_storm", "dragon flying grass ground", "fire ice steel water", ""),
    ("whirlwind tornado", "bug fighting grass", "electric rock steel", ""),
    ("earthquake", "electric fire poison rock steel", "bug grass", "flying"),
    ("wait", "", "", ""),
]


@pytest.mark.parametrize(("attacks", "double", "half", "nothing"), CHART)
def test_the_element_chart(attacks, double, half, nothing):
    columns = {f: types.split() for f, types in {2: double, 0.5: half, 0: nothing}.items() if types}
    expected = {type: f for f, types in columns.items() for type in types}
    for attack in attacks.split():
        for type in (*STANDARD_TYPES, "cosmic"):
            assert factor(attack, type.upper()) == expected.get(type, 1)


@pytest.mark.parametrize(
    ("attack", "types", "expected"),
    [
        ("fire_storm", "Grass", 2),
        ("fire_storm", "grass bug", 2),
        ("fire_storm", "rock water", 0.5),
        ("fire_storm", "grass water", 1),
        ("earthquake", "fire flying", 0),
        ("ice_storm", "cosmic dragon", 2),
        ("wait", "ghost", 1),
    ],
)
def test_both_types_count_within_a_half_and_two(attack, types, expected):
    assert factor(attack, *types.split()) == expected


@pytest.mark.parametrize(
    ("damage", "attack", "type", "expected"),
    [
        (4, "tornado", "grass", 9),
        (3, "ice_storm", "water", 3),
        (2, "slash", "ghost", 0),
        (0, "wait", "grass", 0),
    ],
)
def test_a_bonus_is_added_after_the_factor_to_a_blow_that_hurts(damage, attack, type, expected):
    assert scaled(damage, attack, type, bonus=1) == expected


@pytest.mark.parametrize(
    ("types", "target", "expected"),
    [
        ("water", "Fire", True),
        ("fire", "water", False),
        ("normal fire", "water grass", True),
        ("electric", "water ground", True),
        ("cosmic", "fire", False),
        ("water", "cosmic", False),
    ],
)
def test_one_strong_type_gives_the_edge(types, target, expected):
    assert has_edge(types.split(), target.split()) is expected


def test_the_chart_has_the_familiar_18_types_and_51_strengths():
    assert len(STANDARD_TYPES) == 18
    assert sum(has_edge([a], [b]) for a, b in product(STANDARD_TYPES, repeat=2)) == 51


def test_what_hurts_a_pair_of_types():
    assert attacks_that_hurt("grass", "poison") == [
        "tornado",
        "fire_storm",
        "ice_storm",
        "whirlwind",
    ]
    assert types_with_edge("ghost", "normal") == ["dark", "fighting", "ghost"]
