from contextlib import closing
from dataclasses import replace

import pytest

from kaijudex.errors import AlreadyHandled, OutOfDate, Unavailable
from kaijudex.formats.pokedex.reader import read_pokedex
from kaijudex.rules.monster import BASE_DAMAGE
from kaijudex.services import catching, fights, history, monsters
from kaijudex.services.invasion import defence, start_and_end
from kaijudex.services.invasion.defence import LENT, Outcome
from kaijudex.services.pokedex import imports, lookups
from kaijudex.settings import Settings
from kaijudex.storage.store import Store
from tests.support.data import FRIEND, MANAGER, MEMBER, STRONGEST, all_rows, send_next
from tests.support.races import Racers, strike_until_spent, succeeded


@pytest.fixture(scope="module")
def racers():
    with closing(Racers()) as racers:
        yield racers


def test_200_racing_lessons_never_leave_a_fifth_attack(racers, url, store):
    attacks = list(BASE_DAMAGE)
    outcomes = racers.race(url, [(monsters.learn, MEMBER, attacks[n % 9]) for n in range(200)])

    lessons = succeeded(outcomes)
    assert all("already knows" in str(other) for other in outcomes if other not in lessons)
    assert max(len(lesson.monster.attacks) for lesson in lessons) == 4
    assert sum(lesson.is_new_starter for lesson in lessons) == 1
    # No lesson was lost: from the one attack of a starter, those that dropped none add up to four.
    assert sum(lesson.dropped is None for lesson in lessons) == 3
    assert len(all_rows(url)["attacks"]) == 4


def test_an_interaction_delivered_many_times_takes_effect_once(racers, url, store):
    outcomes = racers.race(url, [(fights.spar, replace(MEMBER, interaction_id=7))] * 12)
    assert sum(isinstance(outcome, AlreadyHandled) for outcome in outcomes) == 11
    assert history.stats(store, MEMBER).fights == 1


def test_daily_limits_hold(racers, url, store):
    outcomes = racers.race(url, [(catching.catch, MEMBER, "Asia")] * 12)
    assert len(succeeded(outcomes)) == len(monsters.list_all(store, MEMBER)) == 3

    results = racers.race(url, [(fights.spar, FRIEND)] * 12)
    assert sum(bool(result.rewards[0].exp) for result in results) == 5


def test_a_challenge_is_answered_once(racers, url, store):
    monsters.learn(store, MEMBER, "tornado")
    id = fights.challenge(store, MEMBER, FRIEND.user_id).id
    assert len(succeeded(racers.race(url, [(fights.accept, FRIEND, id, None)] * 8))) == 1
    assert monsters.show(store, MEMBER).exp == 5


def test_two_imports_at_once_end_with_one_of_the_files(racers, url, store):
    readings = [
        read_pokedex("".join(f"{side}{n},bug,{side}\n" for n in range(300)).encode())
        for side in "ab"
    ]
    base = imports.preview(store, MANAGER, readings[0]).replaces
    outcomes = racers.race(url, [(imports.apply, MANAGER, r.records, base) for r in readings])
    assert {type(outcome) for outcome in outcomes} == {type(None), OutOfDate}
    assert lookups.current(store, MEMBER).records == readings[outcomes.index(None)].records


def test_a_double_click_on_import_is_not_taken_for_another_import(racers, url, store):
    reading, id = read_pokedex(b"a,bug,Asia"), imports.hold_file(store, MANAGER, b"a,bug,Asia")
    click = (
        imports.apply,
        MANAGER,
        reading.records,
        imports.preview(store, MANAGER, reading).replaces,
        id,
    )
    assert ["already answered" in str(outcome) for outcome in racers.race(url, [click] * 2)].count(
        True
    ) == 1


def test_twenty_members_striking_at_once_lose_and_double_nothing(racers, url, store):
    id = start_and_end.start(store, MEMBER, size=4).id
    members = [replace(MEMBER, user_id=n + 1) for n in range(20)]
    for member in members:
        monsters.create(store, member, "Rex")
        send_next(store, member, id)

    landed = racers.race(url, [(strike_until_spent, member, id) for member in members])

    assert not any(isinstance(outcome, Unavailable) for outcome in landed)
    invasion = start_and_end.show(store, MEMBER)
    assert [strike.turn for _, strike in invasion.strikes] == list(range(1, sum(landed) + 1))
    for invader in invasion.invaders:
        hits = [s.damage for _, s in invasion.strikes if s.target_position == invader.position]
        assert sum(hits[:-1]) < invader.max_hp <= sum(hits)
    assert not (invasion.is_open)
    assert history.stats(store, MEMBER).battles == 1
    rows = all_rows(url)
    assert sum(score["invaders_felled"] for score in rows["scores"]) == 16
    assert sum(monster["exp"] for monster in rows["monsters"]) == 5 * sum(map(bool, landed))


def test_double_clicks_send_one_monster_and_spend_one_attack(racers, url, store):
    id = start_and_end.start(store, MEMBER).id
    panels = racers.race(url, [(defence.send, MEMBER, id, 3, LENT, STRONGEST)] * 6)
    assert [panel.outcome for panel in panels].count(Outcome.SENT) == 1

    defender = panels[0].defenders[0]
    racers.race(url, [(defence.strike, MEMBER, id, defender.id, "ice_storm", 1)] * 6)
    assert len(start_and_end.show(store, MEMBER).strikes) == 1


def test_a_lock_that_is_never_released_ends_in_a_refusal(url, monkeypatch):
    monkeypatch.setattr("kaijudex_db.database._TIMEOUT_SECONDS", 0.05)
    with closing(Store(Settings(database_url=url))) as store:
        monsters.create(store, MEMBER, "Rex")
        with store.writing_locked(MEMBER.server_id), pytest.raises(Unavailable, match="Try again"):
            monsters.learn(store, MEMBER, "slash")
