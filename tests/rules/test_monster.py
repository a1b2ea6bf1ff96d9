import pytest
from hypothesis import given
from hypothesis import strategies as st

from kaijudex import Dragon, Ghost, Monster

TABLE = {
    "wait": 0,
    "sneak_attack": 1,
    "slash": 2,
    "earthquake": 2,
    "ice_storm": 3,
    "fire_storm": 3,
    "whirlwind": 3,
    "double_hit": 4,
    "tornado": 4,
}
FIRST_TO_GO = "wait sneak_attack earthquake slash fire_storm ice_storm whirlwind double_hit tornado"


def test_a_new_monster():
    assert vars(Monster("Rex")) == {
        "name": "Rex",
        "type": "Normal",
        "max_hp": 20,
        "current_hp": 20,
        "exp": 0,
        "attacks": {"wait": 0},
        "possible_attacks": TABLE,
    }
    assert (Dragon("D", 18).max_hp, Ghost("G", 7).current_hp, Ghost("G").name) == (18, 7, "G")


def test_the_weakest_of_the_four_known_is_dropped_even_for_a_weaker_one():
    monster = Monster("Rex")
    for attack in ("slash", "earthquake", "tornado", "ice_storm"):
        assert monster.add_attack(attack) is True
    assert "wait" not in monster.attacks
    monster.add_attack("sneak_attack")
    assert monster.attacks == {"slash": 2, "tornado": 4, "ice_storm": 3, "sneak_attack": 1}


@pytest.mark.parametrize("typed", ["Sneak Attack", "sneak-attack", " SNEAK_ATTACK "])
def test_attack_names_match_in_any_case_and_spacing(typed):
    monster = Monster("Rex")
    assert monster.add_attack(typed)
    assert monster.attacks == {"wait": 0, "sneak_attack": 1}
    assert monster.remove_attack(typed)


@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from([*TABLE, "hug"])), min_size=12))
def test_it_agrees_with_a_model_built_on_a_fixed_order(steps):
    monster, known = Monster("Rex"), {"wait"}
    for kind, attack in steps:
        if kind:
            is_new = attack in TABLE and attack not in known
            if is_new and len(known) == 4:
                known.remove(min(known, key=FIRST_TO_GO.split().index))
            assert monster.add_attack(attack) is is_new
            known |= {attack} & TABLE.keys()
        else:
            assert monster.remove_attack(attack) is (attack in known)
            known = known - {attack} or {"wait"}
        assert monster.attacks == {attack: TABLE[attack] for attack in known}


def test_a_dragon_strengthens_what_it_knows_at_every_ten_exp():
    dragon = Monster("D", type="DRAGON")
    dragon.add_attack("earthquake")
    dragon.win_fight()
    for _ in range(4):
        dragon.lose_fight()
    assert (dragon.exp, dragon.attacks) == (9, {"wait": 0, "earthquake": 2})
    dragon.win_fight()
    assert (dragon.exp, dragon.attacks, dragon.max_hp) == (14, {"wait": 0, "earthquake": 3}, 20)

    for attack in ("slash", "tornado", "double_hit", "whirlwind"):
        dragon.add_attack(attack)
    assert dragon.attacks == {"earthquake": 3, "tornado": 4, "double_hit": 4, "whirlwind": 3}
    dragon.win_fight()
    dragon.lose_fight()
    assert dragon.attacks["earthquake"] == 4


def test_a_ghost_gains_hp_before_it_heals_even_by_losing():
    ghost = Ghost("G", 18)
    ghost.exp, ghost.current_hp = 9, -2
    ghost.lose_fight()
    assert (ghost.max_hp, ghost.current_hp) == (23, 23)
    ghost.win_fight()
    assert ghost.max_hp == 23


@pytest.mark.parametrize("keyword", ["name", "attack_name"])
def test_the_attack_may_be_given_under_either_keyword(keyword):
    monster = Monster("Rex")
    assert monster.add_attack(**{keyword: "slash"})
    assert monster.remove_attack(**{keyword: "wait"})
    assert monster.attacks == {"slash": 2}


@pytest.mark.parametrize("arguments", [{}, {"name": "slash", "attack_name": "tornado"}])
def test_the_attack_must_be_given_once(arguments):
    with pytest.raises(TypeError, match="once"):
        Monster("Rex").add_attack(**arguments)
