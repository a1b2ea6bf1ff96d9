from kaijudex.rules.monster import BASE_DAMAGE
from kaijudex.services import catching, fights, monsters
from tests.support.data import FRIEND, MEMBER, all_rows
from tests.support.races import succeeded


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


def test_daily_limits_hold(racers, url, store):
    outcomes = racers.race(url, [(catching.catch, MEMBER, "Asia")] * 12)
    assert len(succeeded(outcomes)) == len(monsters.list_all(store, MEMBER)) == 3

    results = racers.race(url, [(fights.spar, FRIEND)] * 12)
    assert sum(bool(result.rewards[0].exp) for result in results) == 5
