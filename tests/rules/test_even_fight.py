from collections import Counter
from itertools import combinations, pairwise
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kaijudex.rules.elements import ELEMENT_OF, STANDARD_TYPES, factor
from kaijudex.rules.fights import (
    Contender,
    even_fight,
    fighting_hp,
    slots_against,
    suggested_attacks,
    wild_attacks,
)
from kaijudex.rules.monster import BASE_DAMAGE
from tests.support.data import STRONGEST


def contender(types, *attacks, stars=1):
    return Contender(tuple(types.split("/")), stars, {a: BASE_DAMAGE[a] for a in attacks})


def slots(a, b):
    return slots_against(a, b.types)


any_contender = st.builds(
    lambda types, attacks, stars: contender("/".join(types), *attacks, stars=stars),
    st.lists(st.sampled_from([*STANDARD_TYPES, "Cosmic"]), min_size=1, max_size=2),
    st.lists(st.sampled_from(list(BASE_DAMAGE)), min_size=1, max_size=4),
    st.integers(1, 7),
)


@given(any_contender, any_contender, st.integers())
def test_the_sides_take_turns_until_one_falls(a, b, seed):
    bout = even_fight(a, b, Random(seed))
    assert bout == even_fight(a, b, Random(seed))
    assert bout.hp == (fighting_hp(a.types, a.stars), fighting_hp(b.types, b.stars))
    assert all(blow.side != next.side for blow, next in pairwise(bout.blows))
    if bout.winner is not None:
        assert bout.hp_left[bout.winner] > 0
        assert bout.hp_left[1 - bout.winner] == 0
        assert all(bout.hp_after(len(bout.blows) - 1))


def test_each_turn_uses_any_of_the_four_slots():
    rng, a, b = Random(0), contender("normal", "tornado", "slash"), contender("normal", "wait")
    bouts = [even_fight(a, b, rng) for _ in range(400)]
    firsts = Counter(next(one.attack for one in bout.blows if one.side == 0) for bout in bouts)
    assert firsts == pytest.approx({"tornado": 100, "slash": 100, "wait": 200}, abs=25)


def test_an_empty_slot_counts_as_wait():
    assert slots(contender("normal", "tornado"), contender("normal", "wait")) == [
        ("tornado", 4),
        *[("wait", 0)] * 3,
    ]


def test_the_edge_adds_one_after_the_factor_but_not_to_wait_or_a_useless_attack():
    water = contender("Water", "ice_storm", "fire_storm", "earthquake", "wait")
    assert slots(water, contender("fire/flying", "wait")) == [
        ("ice_storm", 4),
        ("fire_storm", 3),
        ("earthquake", 0),
        ("wait", 0),
    ]


def test_a_type_that_takes_more_damage_has_more_hp():
    assert fighting_hp(["rock"], 1) < fighting_hp(["Normal"], 1) < fighting_hp(["grass"], 1)
    assert fighting_hp(["Normal"], 1) == fighting_hp(["Cosmic"], 1)


def test_hp_is_16_and_2_a_star():
    assert [fighting_hp(["Normal"], stars) for stars in (1, 2, 7)] == [18, 20, 30]


@pytest.mark.parametrize("type", STANDARD_TYPES)
def test_every_star_adds_hp(type):
    assert all(a < b for a, b in pairwise(fighting_hp([type], stars) for stars in range(1, 8)))


def test_growth_plays_no_part():
    assert fighting_hp(["Ghost", "dark"], 10) == fighting_hp(["dark", "Ghost"], 10)
    dragon = Contender(("dragon",), 10, {"tornado": 4, "ice_storm": 5, "slash": 11})
    blows = slots(dragon, contender("normal", "wait"))
    assert blows == [("tornado", 4), ("ice_storm", 3), ("slash", 2), ("wait", 0)]


def test_no_types_are_safe_from_a_wild_monsters_four_attacks():
    for types in combinations(STANDARD_TYPES, 2):
        assert sum(factor(attack, *types) == 0 for attack in ELEMENT_OF) < 4


def test_two_who_cannot_hurt_each_other_draw():
    bout = even_fight(contender("ghost", "slash"), contender("ghost", "double_hit"), Random(0))
    assert bout.winner is None
    assert bout.rounds == 0


@given(st.integers())
def test_a_wild_monster_has_four_real_attacks_fixed_by_the_seed(seed):
    assert wild_attacks(Random(seed)) == wild_attacks(Random(seed))
    assert len(wild_attacks(Random(seed)).keys() - {"wait"}) == 4


def test_the_suggested_attacks_are_the_strongest():
    assert suggested_attacks() == STRONGEST
