from dataclasses import replace

import pytest

from kaijudex.errors import Unavailable
from kaijudex.rules.invasion.line import LENT
from kaijudex.services import history, monsters
from kaijudex.services.invasion import defence, posts, start_and_end
from tests.support.data import MEMBER, NOON, SERVER, STRONGEST, all_rows
from tests.support.races import after_dying_at_each_statement, strike_until_spent
from tests.support.scenes.invasions import daily_against, send_next, strike_once, turn_daily_on


def test_twenty_members_striking_at_once_lose_nothing_and_are_paid_once(racers, url, store):
    id = start_and_end.start(store, MEMBER, size=4).id
    members = [replace(MEMBER, user_id=n + 1) for n in range(20)]
    for member in members:
        monsters.create(store, member, "Rex")
        send_next(store, member, id)

    landed = racers.race(url, [(strike_until_spent, member, id) for member in members])

    assert not any(isinstance(outcome, Unavailable) for outcome in landed)
    invasion, rows = start_and_end.show(store, MEMBER), all_rows(url)
    strikes = [row for row in rows["defender_attacks"] if row["turn"]]
    assert sorted(strike["turn"] for strike in strikes) == list(range(1, sum(landed) + 1))
    for invader in invasion.invaders:
        on_it = (s["damage"] for s in strikes if s["target_position"] == invader.position)
        assert sum(on_it) == invader.max_hp
    assert sum(history.stats(store, MEMBER).invasions) == 1
    assert sum(score["invaders_felled"] for score in rows["scores"]) == 16
    assert sum(monster["exp"] for monster in rows["monsters"]) == (5 + 3 * 4) * sum(
        map(bool, landed)
    )
    winners = sorted(monster["user_id"] for monster in rows["monsters"] if monster["species"])
    assert winners == sorted(invasion.strikers)


def test_a_rush_reaches_the_goal_once_and_makes_each_wave_once(racers, url, store):
    id = daily_against(store, hp=5)
    members = [replace(MEMBER, user_id=n + 1) for n in range(16)]
    for member in members:
        monsters.create(store, member, "Rex")
        send_next(store, member, id)

    landed = racers.race(url, [(strike_until_spent, member, id) for member in members])

    assert landed == [4] * len(members)
    invasion, rows = start_and_end.show(store, MEMBER), all_rows(url)
    assert invasion.waves_beaten > invasion.goal
    assert len(invasion.invaders) == 4 * (invasion.waves_beaten + 1)
    winners = sorted(monster["user_id"] for monster in rows["monsters"] if monster["species"])
    assert winners == [member.user_id for member in members]
    assert [score["exp"] for score in rows["scores"]] == [5] * len(members)


@pytest.fixture
def winning_strike(store):
    """The arguments of a first strike that reaches the goal, after three others have struck."""
    id = daily_against(store, hp=1)
    for user_id in (1, 2, 3):
        strike_once(store, replace(MEMBER, user_id=user_id), id)
    monsters.create(store, MEMBER, "Rex")
    return MEMBER, id, send_next(store, MEMBER, id).id, "tornado", 4


def assert_won_once(rows):
    assert len(rows["invaders"]) == 8
    assert len(rows["catches"]) == 4
    assert sum(monster["exp"] for monster in rows["monsters"]) == 5


def test_a_double_click_on_the_winning_strike_rewards_once(racers, url, winning_strike):
    racers.race(url, [(defence.strike, *winning_strike)] * 6)
    assert_won_once(all_rows(url))


def test_a_winning_strike_that_dies_at_any_statement_stores_nothing(url, store, winning_strike):
    assert after_dying_at_each_statement(defence.strike, store, *winning_strike).prize
    assert_won_once(all_rows(url))


def test_double_clicks_send_one_monster_and_spend_one_attack(racers, url, store):
    id = start_and_end.start(store, MEMBER).id
    racers.race(url, [(defence.send, MEMBER, id, 3, LENT, STRONGEST)] * 6)
    (defender,) = defence.panel(store, MEMBER, id).defenders

    racers.race(url, [(defence.strike, MEMBER, id, defender.id, "ice_storm", 1)] * 6)
    assert len(start_and_end.show(store, MEMBER).hits) == 1


def test_one_of_many_schedules_claims_the_daily_invasion(racers, url, store):
    turn_daily_on(store, hour=NOON.hour)
    claims = racers.race(url, [(posts.begin, SERVER, NOON, seed) for seed in range(8)])
    assert len(list(filter(None, claims))) == 1
    assert len(all_rows(url)["invasions"]) == 1
