from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kaijudex import Dragon, Ghost, Monster, monster_fight
from kaijudex.rules.monster import BASE_DAMAGE


def knowing(monster, *attacks):
    monster.attacks = {attack: BASE_DAMAGE[attack] for attack in attacks}
    return monster


any_monster = st.builds(
    lambda hp, type, attacks: knowing(Monster("M", hp, type), *attacks),
    st.integers(1, 60),
    st.sampled_from(["Normal", "ghost", "dragon", "flying", "rock"]),
    st.lists(st.sampled_from(list(BASE_DAMAGE)), min_size=1, max_size=4),
)


def test_the_dragon_beats_the_ghost_and_grows():
    a, b = knowing(Dragon("a", 18), "ice_storm"), knowing(Ghost("b", 18), "double_hit", "wait")
    assert monster_fight(a, b) == (6, a, ["ice_storm"] * 6)
    assert (a.exp, a.current_hp, b.exp, b.current_hp) == (5, 18, 1, 18)
    monster_fight(a, b)
    assert (a.exp, a.attacks) == (10, {"ice_storm": 4})


def test_attacks_come_round_strongest_first_then_by_the_alphabet():
    a, b = Monster("a", 11), knowing(Monster("b"), "wait", "tornado", "slash", "double_hit")
    assert monster_fight(a, b) == (5, b, ["double_hit", "tornado", "slash", "wait", "double_hit"])


def test_the_fallen_does_not_strike_back():
    a, b = (knowing(Monster(name, 1), "sneak_attack") for name in "ab")
    assert monster_fight(a, b) == (1, a, ["sneak_attack"])


def test_a_monster_cannot_fight_itself():
    with pytest.raises(ValueError, match="itself"):
        monster_fight(*[Monster("a")] * 2)


@given(any_monster, any_monster)
def test_a_fight_always_ends_and_gives_exp_once(a, b):
    before = deepcopy([vars(a), vars(b)])
    rounds, winner, attacks = monster_fight(a, b)
    if {*a.attacks, *b.attacks} == {"wait"}:
        assert (rounds, winner, attacks, [vars(a), vars(b)]) == (-1, None, None, before)
    else:
        loser = b if winner is a else a
        damage = [BASE_DAMAGE[attack] for attack in attacks]
        assert sum(damage[:-1]) < loser.max_hp <= sum(damage)
        assert (len(attacks), winner.exp, loser.exp) == (rounds, 5, 1)
        assert (a.current_hp, b.current_hp) == (a.max_hp, b.max_hp)
