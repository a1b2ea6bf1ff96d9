"""The schedule's use cases, on a clock that the tests set."""

from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import update

from kaijudex.errors import Refusal
from kaijudex.rules.invasion.line import INVADER_HP
from kaijudex.rules.invasion.state import Board
from kaijudex.rules.settings import ChannelProblem
from kaijudex.services import history, privacy
from kaijudex.services.invasion import defence, posts, start_and_end
from kaijudex.storage import servers
from kaijudex_db.models import Invader
from tests.support.data import FRIEND, MANAGER, MEMBER, NOON, SERVER
from tests.support.scenes.invasions import (
    HOME,
    change_settings,
    daily_against,
    play_out,
    run_schedule,
    strike_four_times,
    strike_once,
    turn_daily_on,
)

ON_SQLITE = pytest.mark.parametrize("url", ["sqlite"], indirect=True)


def at(day, hour, minute=0):
    return NOON.replace(hour=hour, minute=minute) + timedelta(days=day)


def weaken(store, id):
    """One strike then fells any that stands."""
    with store.writing_locked(SERVER) as db:
        standing = update(Invader).filter_by(invasion_id=id).where(Invader.hp > 0)
        db.execute(standing.values(type="normal", hp=1, max_hp=1))


def hours_posted(store, first, last):
    """The hours, from the first to the last, at which the schedule posts."""
    hours = (first + timedelta(hours=n) for n in range((last - first) // timedelta(hours=1) + 1))
    return [now for now in hours if run_schedule(store, now)]


def test_it_comes_once_a_day_at_the_hour_and_closes_the_last(store):
    turn_daily_on(store)
    assert hours_posted(store, NOON, at(1, 23)) == [at(0, 18), at(1, 18)]
    assert [entry.fought_at for entry in history.page(store, MEMBER).entries] == [at(1, 18)]
    (edit,) = posts.edits(store, SERVER, with_live=False)
    assert not edit.invasion.is_open


@ON_SQLITE
def test_it_keeps_the_local_hour_when_the_clocks_change(store):
    turn_daily_on(store, at(6, 12), time_zone="America/New_York", hour=9)
    assert hours_posted(store, at(6, 12), at(7, 20)) == [at(6, 14), at(7, 13)]


@ON_SQLITE
def test_turned_on_after_the_hour_it_comes_at_once(store):
    turn_daily_on(store, at(0, 20))
    assert run_schedule(store, at(0, 20)).deadline == at(1, 18)


@pytest.mark.parametrize("back", [at(0, 23), at(5, 3), at(5, 20)])
@ON_SQLITE
def test_a_missed_hour_is_made_up_once(store, back):
    turn_daily_on(store)
    assert not run_schedule(store, NOON)
    tomorrow = back.replace(hour=18) + timedelta(days=1)
    assert hours_posted(store, back, tomorrow) == [back, tomorrow]


@pytest.mark.parametrize(
    "changes",
    [[{"hour": 20}], [{"daily": False}, {"daily": True}], [{"time_zone": "Asia/Dhaka", "hour": 1}]],
    ids=["hour", "toggle", "zone"],
)
@ON_SQLITE
def test_no_change_brings_a_second_that_day(store, changes):
    turn_daily_on(store)
    assert run_schedule(store, at(0, 18))
    for change in changes:
        change_settings(store, at(0, 19), **change)
    assert hours_posted(store, at(0, 19), at(0, 23)) == []
    assert len(hours_posted(store, at(1, 0), at(1, 23))) == 1


@ON_SQLITE
def test_an_earlier_hour_closes_the_last_with_its_result(store):
    turn_daily_on(store)
    id = run_schedule(store, at(0, 18)).id
    change_settings(store, at(0, 19), hour=6)
    assert hours_posted(store, at(0, 19), at(1, 7)) == [at(1, 6)]
    assert start_and_end.find(store, MEMBER, id).battle_number == 1


def test_a_claim_keeps_others_off_until_it_lapses_and_then_gives_the_same_invasion(store):
    turn_daily_on(store, at(0, 18))
    claimed = posts.begin(store, SERVER, at(0, 18), seed=1)
    assert posts.begin(store, SERVER, at(0, 18), seed=2) is None
    assert run_schedule(store, at(0, 18) + posts.CLAIM_LASTS).id == claimed.id
    assert hours_posted(store, at(0, 19), at(0, 23)) == []


def test_a_members_invasion_runs_beside_it_and_each_command_means_one(store):
    theirs = start_and_end.start(store, MEMBER).id
    id = daily_against(store, hp=1)

    shown = [start_and_end.show(store, member) for member in (MEMBER, FRIEND)]
    assert [(one.id, one.other_id) for one in shown] == [(theirs, id), (id, theirs)]
    with store.reading(FRIEND) as db:
        assert [panel.front.id for panel in defence.open_panels(db, FRIEND)] == [id, theirs]
    with pytest.raises(start_and_end.RetreatNeedsConfirming):
        start_and_end.retreat(store, MANAGER)
    assert start_and_end.retreat(store, MEMBER).id == theirs
    with pytest.raises(Refusal, match="Manage Server permission to end the daily"):
        start_and_end.retreat(store, replace(MEMBER, now=at(0, 23)), is_confirmed=True)
    with pytest.raises(start_and_end.RetreatNeedsConfirming):
        start_and_end.retreat(store, MANAGER)

    start_and_end.start(store, FRIEND)
    assert len(history.page(store, replace(MEMBER, now=at(2, 0))).entries) == 3


@ON_SQLITE
def test_tougher_waves_follow_the_goal_and_history_keeps_a_win_with_the_fallen(store):
    id = daily_against(store, hp=1)
    for past_the_goal, member in enumerate((MEMBER, FRIEND, MANAGER), 1):
        weaken(store, id)
        wave = strike_four_times(store, member, id).front.line
        assert len(wave) == 4
        assert all(INVADER_HP[0] <= one.hp - past_the_goal <= INVADER_HP[1] for one in wave)

    ended = start_and_end.retreat(store, MANAGER, is_confirmed=True)

    assert not ended.is_retreat
    (entry,) = history.page(store, MEMBER).entries
    assert (entry.winner, entry.invaders, entry.defeated) == ("guardians", 12, 12)
    tomorrow = run_schedule(store, at(1, 12))
    assert (tomorrow.threat.level, tomorrow.record) == (1, 3)
    lost = history.page(store, replace(MEMBER, now=at(2, 12))).entries[0]
    assert (lost.invaders, lost.defeated) == (4 * tomorrow.goal, 0)


def test_it_is_sized_by_those_who_struck_in_the_last_three_days(store):
    id = start_and_end.start(store, MEMBER, size=10).id
    for user_id in range(1, 7):
        for _ in range(2):
            strike_once(store, replace(MEMBER, user_id=user_id), id)
    turn_daily_on(store, at(2, 18))
    assert [run_schedule(store, at(day, 18)).goal for day in (2, 3)] == [4, 1]


@ON_SQLITE
def test_threat_follows_wins_and_losses_and_no_deletion_resets_it(store):
    turn_daily_on(store, hour=NOON.hour)
    threats = []
    for day, is_played in enumerate([True, True, True, False, False]):
        invasion = run_schedule(store, at(day, 12))
        threats.append(tuple(invasion.threat))
        if is_played:
            play_out(
                store,
                invasion.id,
                *(replace(MEMBER, user_id=n, now=at(day, 12)) for n in range(1, 7)),
            )
            start_and_end.retreat(store, MANAGER, is_confirmed=True)
            history.remove(store, MANAGER, day + 1)
            privacy.erase(store, replace(MEMBER, user_id=1))
    assert threats == [(0, 0), (1, 1), (2, 2), (3, 3), (1, 3)]


def test_it_pauses_after_three_days_with_no_strike_until_someone_strikes(store):
    turn_daily_on(store)
    assert hours_posted(store, NOON, at(6, 19)) == [at(0, 18), at(1, 18), at(2, 18)]
    assert start_and_end.show(store, MEMBER).may_start_another(is_manager=False)

    member = replace(MEMBER, now=at(6, 20))
    strike_once(store, member, start_and_end.start(store, member).id)

    assert hours_posted(store, at(6, 20), at(11, 19)) == [at(7, 18), at(8, 18), at(9, 18)]


@ON_SQLITE
def test_a_strike_in_the_third_keeps_it_going(store):
    turn_daily_on(store)
    *_, third = (run_schedule(store, at(day, 18)) for day in range(3))
    strike_once(store, replace(MEMBER, now=at(3, 17)), third.id)
    assert hours_posted(store, at(3, 17), at(3, 19)) == [at(3, 18)]


def test_a_post_that_is_refused_turns_it_off_and_does_not_use_the_day(store):
    turn_daily_on(store, at(0, 18))
    posts.begin(store, SERVER, at(0, 18), seed=1)

    posts.turn_off(store, SERVER, HOME, ChannelProblem.FORBIDDEN, at(0, 18))

    with store.reading_ungated() as db:
        settings = servers.settings_of(db, SERVER)
    assert not settings.daily
    assert settings.daily_problem is ChannelProblem.FORBIDDEN
    assert posts.servers_due(store, at(9, 0)) == []
    turn_daily_on(store, at(0, 19))
    assert run_schedule(store, at(0, 19))


@ON_SQLITE
def test_an_old_channels_failure_leaves_a_new_one_on(store):
    turn_daily_on(store, at(0, 18), home_channel_id=HOME + 1)
    posts.turn_off(store, SERVER, HOME, ChannelProblem.CHANNEL_GONE, at(0, 18))
    assert run_schedule(store, at(0, 18))


def test_a_board_that_is_posted_as_its_invasion_ends_is_closed_too(store):
    id = start_and_end.start(store, MEMBER).id
    start_and_end.retreat(store, MEMBER)
    assert posts.adopt(store, SERVER, id, Board(HOME, 5))
    assert posts.servers_due(store, NOON) == [SERVER]
