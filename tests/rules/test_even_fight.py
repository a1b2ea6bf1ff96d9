from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kaijudex.rules.elements import ELEMENT_OF, STANDARD_TYPES, factor
from kaijudex.rules.fights import (
    Contender,
    even_fight,
    fighting_hp,
    suggested_attacks,
    wild_attacks,
)
from kaijudex.rules.monster import BASE_DAMAGE
from tests.support.data import STRONGEST


def contender(types, *attacks, level=1):
    return Contender(tuple(types.split("/")), level, {a: BASE_DAMAGE[a] for a in attacks})


def first_cycle(a, b):
    blows = even_fight(a, b, first=0).blows
    return [(blow.attack, blow.damage) for blow in blows if blow.side == 0][:4]


any_contender = st.builds(
    lambda types, attacks, level: contender("/".join(types), *attacks, level=level),
    st.lists(st.sampled_from([*STANDARD_TYPES, "Cosmic"]), min_size=1, max_size=2),
    st.lists(st.sampled_from(list(BASE_DAMAGE)), min_size=1, max_size=4),
    st.integers(1, 500),
)


@given(any_contender, any_contender, st.integers(0, 1))
def test_the_sides_take_turns_until_one_falls(a, b, first):
    bout = even_fight(a, b, first)
    assert bout.hp == (fighting_hp(a.types, a.level), fighting_hp(b.types, b.level))
    assert [blow.side for blow in bout.blows] == [(first + n) % 2 for n in range(len(bout.blows))]
    if bout.winner is not None:
        assert bout.hp_left[bout.winner] > 0
        assert bout.hp_left[1 - bout.winner] == 0
        assert all(bout.hp_after(len(bout.blows) - 1))


def test_an_empty_slot_counts_as_wait():
    assert first_cycle(contender("normal", "tornado"), contender("normal", "wait")) == [
        ("tornado", 4),
        *[("wait", 0)] * 3,
    ]


def test_the_edge_adds_one_after_the_factor_but_not_to_wait_or_a_useless_attack():
    water = contender("Water", "ice_storm", "fire_storm", "earthquake", "wait")
    assert first_cycle(water, contender("fire/flying", "wait")) == [
        ("ice_storm", 4),
        ("fire_storm", 3),
        ("earthquake", 0),
        ("wait", 0),
    ]


def test_a_type_that_takes_more_damage_has_more_hp():
    assert fighting_hp(["rock"], 1) < fighting_hp(["Normal"], 1) < fighting_hp(["grass"], 1)
    assert fighting_hp(["Normal"], 1) == fighting_hp(["Cosmic"], 1) == 20


@pytest.mark.parametrize("type", STANDARD_TYPES)
def test_levels_add_hp_up_to_level_ten(type):
    hp = [fighting_hp([type], level) for level in range(1, 100)]
    assert hp == sorted(hp)
    assert hp[0] < hp[4] < hp[9] == hp[-1]


def test_growth_plays_no_part():
    assert fighting_hp(["Ghost", "dark"], 10) == fighting_hp(["dark", "Ghost"], 10)
    dragon = Contender(("dragon",), 10, {"tornado": 4, "ice_storm": 5, "slash": 11})
    blows = first_cycle(dragon, contender("normal", "wait"))
    assert blows == [("tornado", 4), ("ice_storm", 3), ("slash", 2), ("wait", 0)]


def test_no_types_are_safe_from_a_wild_monsters_four_attacks():
    for types in combinations(STANDARD_TYPES, 2):
        assert sum(factor(attack, *types) == 0 for attack in ELEMENT_OF) < 4


def test_two_who_cannot_hurt_each_other_draw():
    bout = even_fight(contender("ghost", "slash"), contender("ghost", "double_hit"), first=0)
    assert bout.winner is None
    assert bout.rounds == 0


@given(st.integers())
def test_a_wild_monster_has_four_real_attacks_fixed_by_the_seed(seed):
    assert wild_attacks(Random(seed)) == wild_attacks(Random(seed))
    assert len(wild_attacks(Random(seed)).keys() - {"wait"}) == 4


def test_the_suggested_attacks_are_the_strongest():
    assert suggested_attacks() == STRONGEST
