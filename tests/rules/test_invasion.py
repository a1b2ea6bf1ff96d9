from dataclasses import fields
from datetime import UTC, datetime, timedelta
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kaijudex import simulate_battle
from kaijudex.rules.invasion import line as lines
from kaijudex.rules.invasion.line import (
    Candidate,
    Defender,
    Invader,
    PossibleInvader,
    Strike,
    strike_damage,
)
from kaijudex.rules.invasion.state import Front, Invasion, Threat, daily_goal, next_due
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.rules.settings import ServerSettings


@pytest.mark.parametrize(
    ("attack", "type", "bonus", "damage"),
    [
        ("slash", "water", 0, 2),
        ("fire_storm", "water", 0, 2),
        ("tornado", "grass", 1, 9),
        ("double_hit", "rock", 3, 5),
        ("sneak_attack", "dark", 0, 1),
        ("slash", "ghost", 1, 0),
        ("wait", "normal", 1, 0),
    ],
)
def test_a_bonus_comes_after_the_factor_and_halves_round_up(attack, type, bonus, damage):
    assert strike_damage(attack, Invader(1, "Orga", type, 9, 9), bonus) == damage


def test_the_edge_adds_one_and_comes_from_either_type():
    assert lines.edge(("normal", "water"), Invader(1, "Orga", "fire", 9, 9)) == 1
    assert lines.edge(("normal", "water"), Invader(1, "Orga", "grass", 9, 9)) == 0


def test_a_boss_has_more_hp_with_a_larger_goal_and_with_types_that_are_easy_to_hurt():
    def hp(goal, *types):
        return lines.boss_at(goal, "Zed", types).hp

    assert [hp(goal, "normal") for goal in (1, 2, 3)] == [10, 49, 87]
    assert hp(3, "rock") < hp(3, "normal") < hp(3, "grass", "bug")


def test_a_line_has_four_invaders_a_member_and_follows_its_seed():
    drawn = [lines.line_up(10, Random(seed)) for seed in range(10)]
    assert drawn[0] == lines.line_up(10, Random(0)) != drawn[1]
    assert [invader.position for invader in drawn[0]] == list(range(1, 41))
    everyone = [invader for line in drawn for invader in line]
    assert {(invader.hp, invader.max_hp) for invader in everyone} == {(n, n) for n in range(8, 13)}
    assert len({invader.type for invader in everyone}) == 18
    assert len({line[0].name for line in drawn}) > 1


@given(st.integers(1, 10), st.integers(), st.lists(st.integers(0, 14), max_size=60))
def test_its_arrivals_give_the_same_result_as_a_battle(size, seed, strikes):
    line = lines.line_up(size, Random(seed))
    for damage in strikes:
        if target := lines.first_in_line(line):
            line[target.position - 1] = target.struck(damage)
    fallen = [invader.name for invader in line if invader.hp == 0]
    standing = [invader.name for invader in line if invader.hp]

    result = simulate_battle(lines.arrivals(line))

    assert (result.godzilla, result.mothra) == (fallen[::2], fallen[1::2])
    assert result.first_in_line == next(iter(standing), None)


def test_an_invader_stands_until_its_last_hp_and_excess_is_lost():
    invader = Invader(1, "Orga", "fire", 9, 9)
    assert lines.first_in_line([invader.struck(8)]).hp == 1
    assert invader.struck(14).hp == 0
    assert lines.first_in_line([invader.struck(9), invader]) == invader
    assert lines.first_in_line([invader.struck(9)]) is None


def test_invaders_with_types_of_their_own_keep_them_and_both_count():
    possible = [PossibleInvader("Zed", ("grass", "bug")), PossibleInvader("Ash", ("fire",))]
    line = lines.line_up(1, Random(1), possible=possible, after=8)
    assert [invader.position for invader in line] == [9, 10, 11, 12]
    assert {(invader.name, invader.types) for invader in line} == set(possible)
    assert strike_damage("tornado", Invader(1, "Orga", "normal", 9, 9, "grass")) == 8


def test_waves_give_three_each_up_to_ten():
    others = dict.fromkeys(field.name for field in fields(Front))
    fronts = [Front(**others | {"total": 4 * waves, "line": []}) for waves in (0, 1, 10, 11)]
    assert [front.wave_exp for front in fronts] == [0, 3, 30, 30]


def test_each_point_of_threat_adds_one_hp():
    calm, dire = (lines.line_up(2, Random(1), threat) for threat in (0, 3))
    assert [invader.hp for invader in dire] == [invader.hp + 3 for invader in calm]


@pytest.mark.parametrize(
    ("known", "plan"),
    [
        ("wait", "double_hit tornado fire_storm ice_storm"),
        ("wait slash", "slash double_hit tornado fire_storm"),
        ("wait tornado slash earthquake", "tornado slash earthquake double_hit"),
        ("sneak_attack slash earthquake whirlwind", "sneak_attack slash earthquake whirlwind"),
    ],
)
def test_the_default_plan_keeps_what_is_known_and_brings_four(known, plan):
    monster = OwnedMonster(1, "Rex", "fire", 20, 0, True, dict.fromkeys(known.split(), 1))
    assert Candidate("Rex", monster).default_plan == plan.split()


@pytest.mark.parametrize(
    ("strikers", "size"), [(0, 1), (2, 1), (3, 2), (8, 5), (75, 50), (900, 50)]
)
def test_the_daily_invasion_is_for_two_thirds_of_recent_strikers(strikers, size):
    assert daily_goal(strikers) == size


def test_threat_rises_by_one_falls_by_two_and_remembers_its_best():
    assert Threat(3, 3).after(is_won=True) == (4, 4)
    assert Threat(3, 5).after(is_won=False) == (1, 5)
    assert Threat(1, 5).after(is_won=False) == (0, 5)


ZONES = st.sampled_from(
    ["UTC", "Asia/Kolkata", "Pacific/Kiritimati", "Pacific/Pago_Pago", "Europe/Oslo"]
)
SETTINGS = st.builds(ServerSettings, hour=st.integers(0, 23), time_zone=ZONES)


@given(SETTINGS, SETTINGS, st.integers(0, 72), st.integers(0, 30))
def test_no_change_of_hour_or_zone_brings_a_second_in_a_day(old, new, start, wait):
    began = datetime(2026, 3, 27, tzinfo=UTC) + timedelta(hours=start)  # Oslo's clocks jump.
    due = next_due(new, began + timedelta(hours=wait), began, old.renewal(began, None))
    assert old.day_of(due) > old.day_of(began)
    assert new.day_of(due) > new.day_of(began)


def test_a_strike_that_was_stored_with_its_excess_is_credited_with_the_hp_removed():
    def defender(user_id, *strikes):
        return Defender(user_id, user_id, None, "Rex", (), 0, True, None, None, (), strikes)

    defenders = [defender(1, Strike(2, "tornado", 1, 10)), defender(2, Strike(1, "tornado", 1, 8))]
    line = [Invader(1, "Orga", "grass", 9, 0)]
    others = dict.fromkeys(field.name for field in fields(Invasion))
    invasion = Invasion(**others | {"invaders": line, "defenders": defenders})
    assert [(part.user_id, part.damage) for part in invasion.contributions] == [(2, 8), (1, 1)]
