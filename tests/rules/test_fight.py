from copy import deepcopy
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kaijudex import Dragon, Ghost, Monster, monster_fight
from kaijudex.rules.fight import even_fight, wild_monster
from kaijudex.rules.monster import BASE_DAMAGE


def knowing(monster, *attacks):
    monster.retrain(attacks)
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


@given(any_monster, any_monster, st.integers(0, 1))
def test_an_even_fight_always_ends_and_changes_neither(a, b, first):
    before = deepcopy([vars(a), vars(b)])
    bout = even_fight(a, b, first)
    assert ([vars(a), vars(b)], bout.hp) == (before, (20, 20))
    if bout.winner is not None:
        assert (bout.blows[0].side, bout.blows[-1].side) == (first, bout.winner)
        assert bout.hp_after(bout.rounds)[1 - bout.winner] == 0
        assert all(bout.hp_after(bout.rounds - 1))
        rounds = [bout.blows_of(round + 1) for round in range(bout.rounds)]
        assert sum(rounds, ()) == bout.blows


def test_neither_great_hp_nor_a_lone_tornado_wins_by_default():
    giant = knowing(Monster("giant", 1000), "tornado")
    rounded = knowing(Monster("rounded", 1), "slash", "earthquake", "ice_storm", "sneak_attack")
    bout = even_fight(giant, rounded, first=0)
    assert [blow[1:] for blow in bout.blows if blow.side == 0][:5] == [
        *[("tornado", 4), ("wait", 0), ("wait", 0), ("wait", 0), ("tornado", 4)]
    ]
    assert bout.winner == 1


@pytest.mark.parametrize(("exp", "hp", "damage"), [(19, 25, 3), (30, 35, 5), (90, 35, 5)])
def test_at_most_three_steps_of_growth_count(exp, hp, damage):
    dragon, ghost = Dragon("d"), Ghost("g")
    dragon.attacks, dragon.exp, ghost.exp = {"earthquake": 2 + exp // 10}, exp, exp
    bout = even_fight(dragon, ghost, first=0)
    assert (bout.hp, bout.blows[0].damage) == ((20, hp), damage)


def test_each_side_is_scaled_against_the_others_type():
    a, b = (knowing(Monster("m", type=type), "fire_storm") for type in ("Water", "grass"))
    assert [blow.damage for blow in even_fight(a, b, first=0).blows[:2]] == [6, 2]


def test_two_who_cannot_hurt_each_other_draw():
    bout = even_fight(knowing(Ghost("a"), "slash"), knowing(Ghost("b"), "double_hit"), first=0)
    assert (bout.winner, bout.rounds) == (None, 0)


@given(st.integers())
def test_a_wild_monster_has_four_real_attacks_fixed_by_the_seed(seed):
    species = {"name": "onix", "type": "rock", "locations": ["Asia"]}
    wild, again = wild_monster(species, Random(seed)), wild_monster(species, Random(seed))
    assert (wild.name, wild.type, wild.attacks) == ("onix", "rock", again.attacks)
    assert len(wild.attacks.keys() - {"wait"}) == 4
