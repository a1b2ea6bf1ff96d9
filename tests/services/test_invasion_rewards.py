"""Which invasion rewards, what is practice, and the prize."""

import pytest

from kaijudex.rules.invasion.state import MAX_PRACTICE_KEPT, Practice
from kaijudex.services import history, monsters, offers, privacy, today
from kaijudex.services.invasion import defence, start_and_end
from kaijudex.services.monsters import has_exp_at_stake
from tests.support.data import FRIEND, MANAGER, MEMBER, NOON, all_rows
from tests.support.scenes import fights
from tests.support.scenes.imports import import_pokedex
from tests.support.scenes.invasions import (
    after,
    change_settings,
    daily_against,
    play_out,
    run_schedule,
    send_next,
    start_against,
    strike_four_times,
    strike_once,
    turn_daily_on,
    win,
)

ON_BOTH = pytest.mark.parametrize("url", ["sqlite", "postgres"], indirect=True)


@pytest.fixture
def url(request):
    """Rules that are the same on any database are tried on SQLite alone."""
    return request.getfixturevalue(f"{getattr(request, 'param', 'sqlite')}_url")


def score(url, member=MEMBER):
    (row,) = (row for row in all_rows(url)["scores"] if row["user_id"] == member.user_id)
    return row["exp"], row["species_caught"], row["invaders_felled"]


def test_a_members_first_of_the_day_rewards_and_the_rest_are_practice(store, url):
    monsters.create(store, MEMBER, "Rex")
    assert win(store, MEMBER).part.is_rewarded
    assert score(url) == (5 + 3, 1, 4)

    id = start_against(store, "normal", hp=1)
    assert not defence.panel(store, MEMBER, id).is_rewarded
    assert defence.panel(store, FRIEND, id).is_rewarded
    play_out(store, id, MEMBER)
    assert score(url) == (5 + 3, 1, 4)

    win(store, after(MEMBER, days=1))
    assert score(url) == (16, 2, 8)


def test_the_goal_gives_the_prize_at_once_and_to_later_members_at_their_first_strike(store, url):
    win(store, after(MEMBER, days=-1))
    id = daily_against(store, hp=1)
    assert strike_once(store, FRIEND, id).prize is None
    send_next(store, MANAGER, id)

    assert strike_four_times(store, MEMBER, id).prize
    assert defence.panel(store, FRIEND, id).prize == monsters.list_all(store, FRIEND)[0].shown_name
    assert monsters.list_all(store, MANAGER) == []

    play_out(store, id, MANAGER, MEMBER, FRIEND)
    start_and_end.retreat(store, MANAGER, is_confirmed=True)
    assert [score(url, member)[1] for member in (MEMBER, FRIEND, MANAGER)] == [2, 1, 1]


def test_a_panel_promises_a_prize_only_while_its_member_can_win_one(store):
    import_pokedex(store, MANAGER, b"ant,bug,Asia")
    assert win(store, after(MEMBER, days=-1)).part.prize
    id = daily_against(store, hp=1)
    assert [defence.panel(store, m, id).may_win_prize for m in (MEMBER, FRIEND)] == [False, True]
    own = start_and_end.start(store, FRIEND).id
    assert not defence.panel(store, FRIEND, own).may_win_prize


def test_a_loss_rewards_its_waves_and_only_to_monsters_that_struck(store):
    id = start_against(store, "normal", hp=1, size=3)
    for member in (MEMBER, FRIEND, MANAGER):
        monsters.create(store, member, "Rex")
    for member in (MEMBER, FRIEND):
        strike_four_times(store, member, id)
    send_next(store, MANAGER, id)

    rosters = [monsters.list_all(store, after(m, days=1)) for m in (MEMBER, FRIEND, MANAGER)]
    assert [[monster.exp for monster in roster] for roster in rosters] == [[11], [11], [0]]


def test_once_the_daily_one_is_on_a_members_invasion_rewards_only_those_who_struck_before(store):
    id = start_and_end.start(store, MEMBER, size=5).id
    strike_once(store, MEMBER, id)
    turn_daily_on(store)
    assert strike_once(store, MEMBER, id).is_rewarded
    assert strike_once(store, FRIEND, id).practice is Practice.DAILY_IS_ON

    daily = daily_against(store, hp=1)
    assert strike_once(store, MEMBER, daily).practice is Practice.HAD_THAT_DAYS
    assert strike_once(store, FRIEND, daily).is_rewarded


def test_turning_the_daily_one_off_or_ending_it_brings_no_second_reward(store):
    strike_once(store, MEMBER, daily_against(store, hp=9))
    start_and_end.retreat(store, MANAGER, is_confirmed=True)
    assert not today.look(store, FRIEND).may_start_rewarded
    assert not win(store, FRIEND).part.is_rewarded

    change_settings(store, daily=False)
    assert [today.look(store, one).may_start_rewarded for one in (MEMBER, FRIEND)] == [False, True]
    assert [win(store, one).part.is_rewarded for one in (MEMBER, FRIEND)] == [False, True]


def test_a_members_invasion_rewards_while_the_daily_one_is_paused(store):
    turn_daily_on(store, hour=NOON.hour)
    for day in range(3):
        run_schedule(store, after(MEMBER, days=day).now)
    member = after(MEMBER, days=5)
    assert today.look(store, member).may_start_rewarded
    assert win(store, member).part.prize


@ON_BOTH
def test_waiting_for_midnight_does_not_make_a_days_second_invasion_reward(store):
    win(store, MEMBER)
    id = start_and_end.start(store, MEMBER).id
    tomorrow = after(MEMBER, hours=13)
    assert strike_once(store, tomorrow, id).practice is Practice.HAD_THAT_DAYS
    start_and_end.retreat(store, tomorrow)
    assert win(store, tomorrow).part.is_rewarded


def test_striking_late_in_one_daily_invasion_does_not_cost_the_next(store):
    assert strike_once(store, after(MEMBER, hours=23), daily_against(store, hp=9)).is_rewarded
    tomorrow = after(MEMBER, days=1)
    assert strike_once(store, tomorrow, run_schedule(store, tomorrow.now).id).is_rewarded


def test_no_changes_of_time_zone_bring_rewards_more_often_than_daily(store):
    rewarded_at = []
    for hours in range(0, 48, 3):
        member = after(MEMBER, hours=hours)
        to_eleven_at_night = (member.now.hour - 23 + 12) % 24 - 12
        change_settings(store, member.now, time_zone=f"Etc/GMT{to_eleven_at_night:+}")
        if strike_once(store, member, start_and_end.start(store, member).id).is_rewarded:
            rewarded_at.append(hours)
        history.remove(store, MANAGER, start_and_end.retreat(store, member).battle_number)
    assert rewarded_at == [0, 3, 30]  # The first day had an hour left.


def test_invasions_and_fights_do_not_use_up_each_others_results(store):
    for _ in range(4):
        fights.spar(store, MEMBER)
    assert win(store, MEMBER).part.exp == 5 + 3
    before = monsters.list_all(store, MEMBER)[0].exp
    fights.spar(store, MEMBER)
    assert monsters.list_all(store, MEMBER)[0].exp > before


def test_the_prize_is_from_the_invaded_continent_until_the_member_has_all_there(store, url):
    import_pokedex(store, MANAGER, b"ant,bug,Asia\nbee,bug,Europe")
    prizes = [win(store, after(MEMBER, days=day)) for day in range(3)]
    here, elsewhere = ("Ant", "Bee") if prizes[0].invasion.continent == "Asia" else ("Bee", "Ant")
    assert [result.part.prize for result in prizes] == [here, elsewhere, None]


@pytest.mark.parametrize(
    "delete",
    [lambda store: history.remove(store, MANAGER, 1), lambda store: privacy.erase(store, MEMBER)],
    ids=["history", "privacy"],
)
def test_deleting_does_not_renew_what_has_rewarded_today(store, delete):
    win(store, MEMBER)
    delete(store)
    assert not win(store, MEMBER).part.is_rewarded


def test_deleting_ones_data_and_striking_again_gains_nothing(store, url):
    id = daily_against(store, hp=1)
    assert strike_four_times(store, MEMBER, id).prize
    privacy.erase(store, MEMBER)
    monsters.create(store, MEMBER, "Rex")

    play_out(store, id, MEMBER)

    assert defence.panel(store, MEMBER, id).practice is Practice.DELETED_DATA
    assert [monster.exp for monster in monsters.list_all(store, after(MEMBER, days=1))] == [0]
    assert all_rows(url)["scores"] == []


@ON_BOTH
def test_only_the_latest_invasions_that_rewarded_nobody_are_kept(store, url):
    rewarded = win(store, MEMBER).invasion.battle_number
    sizes = []
    for _ in range(MAX_PRACTICE_KEPT + 2):
        strike_once(store, MEMBER, start_and_end.start(store, MEMBER).id)
        last = start_and_end.retreat(store, MEMBER).battle_number
        if last > MAX_PRACTICE_KEPT:
            sizes.append({table: len(rows) for table, rows in all_rows(url).items()})

    assert sizes[0] == sizes[-1]
    kept = {row["number"] for row in all_rows(url)["battles"]}
    assert kept == {rewarded, *range(last - MAX_PRACTICE_KEPT + 1, last + 1)}


def test_exp_is_at_stake_once_a_monster_has_struck_for_a_reward(store):
    rex = monsters.create(store, MEMBER, "Rex").id

    def asked():
        with store.reading_ungated() as db:
            return rex in offers.defending_ids(db, MEMBER), has_exp_at_stake(db, MEMBER, rex)

    assert asked() == (False, False)
    for is_rewarded in (True, False):
        strike_once(store, MEMBER, start_and_end.start(store, MEMBER).id)
        assert asked() == (True, is_rewarded)
        start_and_end.retreat(store, MEMBER)
        assert asked() == (False, False)
