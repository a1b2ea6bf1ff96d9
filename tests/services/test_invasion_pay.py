"""What pays, what is practice, and the prize."""

import pytest

from kaijudex.rules.invasion.pay import MAX_UNPAID_KEPT
from kaijudex.services import catching, history, monsters, privacy
from kaijudex.services.invasion import defence, start_and_end
from kaijudex.storage.invasion import members
from tests.support.data import FRIEND, MANAGER, MEMBER, NOON, all_rows
from tests.support.scenes import fights
from tests.support.scenes.imports import import_pokedex
from tests.support.scenes.invasions import (
    after,
    play_out,
    run_schedule,
    send_next,
    start_against,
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


def test_a_members_first_of_the_day_pays_and_the_rest_are_practice(store, url):
    monsters.create(store, MEMBER, "Rex")
    assert win(store, MEMBER).part.is_paid
    assert score(url) == (5, 1, 4)

    id = start_against(store, "normal", hp=1)
    assert not defence.panel(store, MEMBER, id).is_paid
    assert defence.panel(store, FRIEND, id).is_paid
    play_out(store, id, MEMBER)
    assert score(url) == (5, 1, 4)

    win(store, after(MEMBER, days=1))
    assert score(url) == (10, 2, 8)


def test_the_daily_one_pays_as_well_but_there_is_one_prize_a_day(store, url):
    monsters.create(store, MEMBER, "Rex")
    win(store, MEMBER)
    turn_daily_on(store, hour=NOON.hour)
    id = run_schedule(store, NOON).id
    strike_once(store, FRIEND, id)
    play_out(store, id, MEMBER, FRIEND)

    mine, friends = (defence.panel(store, member, id).part for member in (MEMBER, FRIEND))
    assert {defender.exp_gained for defender in mine.defenders} - {None} == {10}
    assert mine.prize is None
    assert friends.prize == monsters.list_all(store, FRIEND)[0].shown_name
    assert win(store, FRIEND).part.is_paid


def test_a_loss_pays_one_doubled_in_company_and_only_to_monsters_that_struck(store):
    id = start_and_end.start(store, MEMBER).id
    for member in (MEMBER, FRIEND, MANAGER):
        monsters.create(store, member, "Rex")
    for member in (MEMBER, FRIEND):
        strike_once(store, member, id)
    send_next(store, MANAGER, id)

    rosters = [monsters.list_all(store, after(m, days=1)) for m in (MEMBER, FRIEND, MANAGER)]
    assert [[monster.exp for monster in roster] for roster in rosters] == [[2], [2], [0]]


def test_practice_begins_to_pay_when_its_member_strikes_on_a_new_day(store):
    win(store, MEMBER)
    id = start_and_end.start(store, MEMBER).id
    assert not strike_once(store, MEMBER, id).is_paid
    assert strike_once(store, after(MEMBER, hours=13), id).is_paid


def test_invasions_and_fights_do_not_use_up_each_others_results(store):
    for _ in range(4):
        fights.spar(store, MEMBER)
    assert win(store, MEMBER).part.exp == 5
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
def test_deleting_does_not_renew_what_has_paid_today(store, delete):
    win(store, MEMBER)
    delete(store)
    assert not win(store, MEMBER).part.is_paid

    turn_daily_on(store, hour=NOON.hour)
    id = run_schedule(store, NOON).id
    play_out(store, id, MEMBER, FRIEND, MANAGER)
    assert defence.panel(store, MEMBER, id).part.prize is None


@ON_BOTH
def test_an_invasion_that_is_called_off_leaves_no_score_and_uses_up_nothing(store, url):
    catching.catch(store, MEMBER, "Asia")
    strike_once(store, MEMBER, start_against(store, "normal", hp=1))
    assert score(url) == (0, 1, 1)

    id = start_and_end.start(store, after(FRIEND, hours=1)).id

    assert score(url) == (0, 1, 0)
    assert strike_once(store, after(MEMBER, hours=1), id).is_paid


@ON_BOTH
def test_only_the_latest_invasions_that_paid_nobody_are_kept(store, url):
    paid = win(store, MEMBER).invasion.battle_number
    sizes = []
    for _ in range(MAX_UNPAID_KEPT + 2):
        strike_once(store, MEMBER, start_and_end.start(store, MEMBER).id)
        last = start_and_end.retreat(store, MEMBER).battle_number
        if last > MAX_UNPAID_KEPT:
            sizes.append({table: len(rows) for table, rows in all_rows(url).items()})

    assert sizes[0] == sizes[-1]
    kept = {row["number"] for row in all_rows(url)["battles"]}
    assert kept == {paid, *range(last - MAX_UNPAID_KEPT + 1, last + 1)}


def test_exp_is_at_stake_once_a_monster_has_struck_for_pay(store):
    rex = monsters.create(store, MEMBER, "Rex").id

    def asked():
        with store.reading_ungated() as db:
            return members.is_defending(db, rex), members.has_exp_at_stake(db, rex)

    assert asked() == (False, False)
    for is_paid in (True, False):
        strike_once(store, MEMBER, start_and_end.start(store, MEMBER).id)
        assert asked() == (True, is_paid)
        start_and_end.retreat(store, MEMBER)
        assert asked() == (False, False)
