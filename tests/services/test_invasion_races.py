from dataclasses import replace

from kaijudex.errors import Unavailable
from kaijudex.services import history, monsters
from kaijudex.services.invasion import defence, start_and_end
from kaijudex.services.invasion.defence import LENT, Outcome
from tests.support.data import MEMBER, STRONGEST, all_rows
from tests.support.races import strike_until_spent
from tests.support.scenes.invasions import send_next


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
