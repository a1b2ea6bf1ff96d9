from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kaijudex import simulate_battle
from kaijudex.rules import invasion
from kaijudex.rules.elements import factor, types_by_factor
from kaijudex.rules.invasion import Invader, strike_damage
from kaijudex.rules.pokedex import STANDARD_TYPES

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
        assert types_by_factor(attack) == columns
        for type in (*STANDARD_TYPES, "cosmic"):
            assert factor(attack, type.upper()) == expected.get(type, 1)


@pytest.mark.parametrize(
    ("attack", "type", "home_bonus", "damage"),
    [
        ("slash", "water", False, 2),
        ("fire_storm", "water", False, 2),
        ("fire_storm", "grass", True, 8),
        ("double_hit", "rock", True, 3),
        ("sneak_attack", "dark", False, 1),
        ("slash", "ghost", True, 0),
        ("wait", "normal", True, 0),
    ],
)
def test_the_home_bonus_comes_before_the_factor_and_halves_round_up(
    attack, type, home_bonus, damage
):
    assert strike_damage(attack, Invader(1, "Orga", type, 9, 9), home_bonus=home_bonus) == damage


def test_a_line_has_four_invaders_a_member_and_follows_its_seed():
    lines = [invasion.line_up(10, Random(seed)) for seed in range(10)]
    assert lines[0] == invasion.line_up(10, Random(0)) != lines[1]
    assert [invader.position for invader in lines[0]] == list(range(1, 41))
    everyone = [invader for line in lines for invader in line]
    assert {(invader.hp, invader.max_hp) for invader in everyone} == {(n, n) for n in range(8, 13)}
    assert len({invader.type for invader in everyone}) == 18
    assert len({line[0].name for line in lines}) > 1


@given(st.integers(1, 10), st.integers(), st.lists(st.integers(0, 14), max_size=60))
def test_its_arrivals_give_the_same_result_as_a_battle(size, seed, strikes):
    line = invasion.line_up(size, Random(seed))
    for damage in strikes:
        if target := invasion.first_in_line(line):
            line[target.position - 1] = target.struck(damage)
    fallen = [invader.name for invader in line if invader.hp == 0]
    standing = [invader.name for invader in line if invader.hp]

    result = simulate_battle(invasion.arrivals(line))

    assert (result.godzilla, result.mothra) == (fallen[::2], fallen[1::2])
    assert result.first_in_line == next(iter(standing), None)


def test_an_invader_stands_until_its_last_hp_and_excess_is_lost():
    invader = Invader(1, "Orga", "fire", 9, 9)
    assert invasion.first_in_line([invader.struck(8)]).hp == 1
    assert invader.struck(14).hp == 0
    assert invasion.first_in_line([invader.struck(9), invader]) == invader
    assert invasion.first_in_line([invader.struck(9)]) is None


def test_only_an_untrained_monster_is_offered_the_four_strongest():
    strongest = ["double_hit", "tornado", "fire_storm", "ice_storm"]
    assert invasion.suggested_attacks({"wait": 0}) == strongest
    assert invasion.suggested_attacks({"wait": 0, "slash": 2}) == ["wait", "slash"]
