from dataclasses import replace
from datetime import UTC, datetime

from kaijudex.rules.settings import ServerSettings
from kaijudex.services import leaderboard, privacy, trades
from kaijudex.services.leaderboard import Measure
from kaijudex.storage import servers
from tests.support.data import FRIEND, MEMBER
from tests.support.scenes.monsters import give, offer


def at(actor, day, hour):
    """The 7th is a Monday."""
    return replace(actor, now=datetime(2026, 12, day, hour, tzinfo=UTC))


def move_to(store, zone):
    with store.writing_locked(MEMBER.server_id) as db:
        servers.save_settings(db, MEMBER.server_id, ServerSettings(time_zone=zone), MEMBER.now)


def week(store, actor):
    board = leaderboard.rank(store, actor, Measure.EXP_THIS_WEEK)
    return [(one.rank, one.user_id, one.score) for one in board.standings]


def test_a_week_begins_on_monday_in_the_servers_zone(store):
    move_to(store, "Asia/Tokyo")
    give(store, at(MEMBER, 1, 0), "weedle", exp=90)
    give(store, at(MEMBER, 6, 14), "weedle", exp=10)
    assert week(store, at(MEMBER, 6, 14)) == [(1, MEMBER.user_id, 100)]
    assert week(store, at(MEMBER, 6, 15)) == []

    give(store, at(MEMBER, 6, 15), "weedle", exp=1)
    give(store, at(FRIEND, 13, 14), "weedle", exp=5)
    assert week(store, at(MEMBER, 13, 14)) == [(1, FRIEND.user_id, 5), (2, MEMBER.user_id, 1)]
    assert leaderboard.rank(store, at(MEMBER, 13, 14)).standings[0].score == 101


def test_a_new_zone_gives_nobody_a_head_start_on_the_next_week(store):
    give(store, at(FRIEND, 1, 0), "weedle", exp=5)
    move_to(store, "Pacific/Kiritimati")
    give(store, at(MEMBER, 6, 12), "weedle", exp=5)
    assert [rank for rank, *_ in week(store, at(MEMBER, 6, 23))] == [1, 1]
    assert week(store, at(MEMBER, 7, 0)) == []


def test_exp_stays_with_whoever_earned_it_and_goes_with_their_data(store):
    raised, wild = give(store, MEMBER, "weedle", exp=40), give(store, FRIEND, "pidgey")
    made = offer(store, MEMBER, raised, FRIEND, wild)
    trades.accept(store, FRIEND, made.id)
    assert week(store, MEMBER) == [(1, MEMBER.user_id, 40)]
    privacy.erase(store, MEMBER)
    assert week(store, MEMBER) == []
