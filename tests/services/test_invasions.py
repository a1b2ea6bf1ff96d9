from dataclasses import replace
from datetime import timedelta

import pytest

from kaijudex import simulate_battle
from kaijudex.admin import upkeep
from kaijudex.errors import Refusal
from kaijudex.formats.battle_file import read_battle
from kaijudex.formats.battle_record import unpack
from kaijudex.services import catching, fights, history, leaderboard, monsters, privacy
from kaijudex.services.invasion import defence, start_and_end
from kaijudex.services.invasion.defence import LENT, Outcome
from tests.support.data import ELSEWHERE, FRIEND, MANAGER, MEMBER, NOON, STRONGEST
from tests.support.scenes.imports import import_pokedex
from tests.support.scenes.invasions import send_next, strike_first

LATER = replace(FRIEND, now=NOON + timedelta(days=3))


@pytest.fixture
def id(store):
    return start_and_end.start(store, MEMBER).id


def play_out(store, id, *members):
    for member in members:
        while defence.panel(store, member, id).candidates:
            defender = send_next(store, member, id)
            for attack in STRONGEST:
                if not strike_first(store, member, id, defender, attack).invasion.is_open:
                    return


def test_a_won_invasion_enters_history_and_gives_exp_once_to_own_monsters_that_struck(store, id):
    monsters.create(store, MEMBER, "Rex")
    monsters.create(store, MANAGER, "Idle")
    send_next(store, MANAGER, id)
    play_out(store, id, MEMBER, FRIEND)

    invasion = start_and_end.show(store, MEMBER)
    entry, packed = history.show(store, MEMBER, invasion.battle_number)
    again = simulate_battle(read_battle(unpack(packed)).names)
    assert (entry.kind, entry.winner, again.winner) == ("invasion", "guardians", "guardians")
    assert again.godzilla == [invader.name for invader in invasion.invaders[::2]]
    assert (monsters.show(store, MEMBER).exp, monsters.show(store, MANAGER).exp) == (5, 0)
    assert monsters.list_all(store, FRIEND) == []
    assert history.page(store, MEMBER, MANAGER.user_id).entries == [entry]
    assert sum(s.totals[2] for s in leaderboard.rank(store, MEMBER, measure=2).standings) == 4


def test_one_is_open_at_a_time_and_only_its_starter_or_a_manager_retreats(store, id):
    with pytest.raises(Refusal, match="already under way"):
        start_and_end.start(store, FRIEND)
    with pytest.raises(Refusal, match="Manage Server"):
        start_and_end.retreat(store, FRIEND)
    lost = start_and_end.retreat(store, MANAGER)
    assert history.show(store, MEMBER, 1)[0].first_in_line == lost.invaders[0].name
    assert len(start_and_end.start(store, FRIEND, size=10).invaders) == 40


@pytest.mark.parametrize(
    "command",
    [
        start_and_end.show,
        start_and_end.start,
        history.page,
        history.stats,
        leaderboard.rank,
        fights.spar,
    ],
)
def test_the_next_command_settles_an_overdue_invasion_at_its_deadline(store, id, command):
    monsters.create(store, MEMBER, "Rex")
    strike_first(store, MEMBER, id, send_next(store, MEMBER, id, ["sneak_attack"]), "sneak_attack")
    upkeep.sweep(store, LATER.now)

    command(store, LATER)

    entry, _ = history.show(store, MEMBER, 1)
    assert (entry.winner, entry.fought_at) == ("space_monsters", NOON + timedelta(hours=24))
    assert monsters.show(store, MEMBER).exp == 1


def test_a_member_sends_three_different_monsters_and_is_lent_the_rest(store, id):
    monsters.create(store, MEMBER, "Rex")
    sent = [send_next(store, MEMBER, id, ["slash", "earthquake"]) for _ in range(3)]
    assert [defender.name for defender in sent] == ["Rex", "Rodan", "Jet Jaguar"]
    assert len(defence.send(store, MEMBER, id, 0, LENT, STRONGEST).defenders) == 3
    assert monsters.show(store, MEMBER).attacks == {"slash": 2, "earthquake": 2}

    monsters.learn(store, MEMBER, "tornado")
    assert defence.panel(store, MEMBER, id).defenders[0].unused == ("earthquake", "slash")


@pytest.mark.parametrize("attacks", [[], ["wait"], ["hug"], [*STRONGEST, "slash"]])
def test_sending_keeps_to_the_cap(store, id, attacks):
    with pytest.raises(Refusal, match="up to 4 attacks"):
        defence.send(store, MEMBER, id, 3, LENT, attacks)


def test_a_monster_at_home_gains_one_on_its_first_strike_only(store):
    import_pokedex(store, MANAGER, b"weedle,bug,Asia")
    catching.catch(store, MEMBER, "Asia")
    invasion = start_and_end.start(store, replace(MEMBER, seed=1))
    assert invasion.invaders[0].type not in ("rock", "steel", "ghost")
    defender = send_next(store, MEMBER, invasion.id, ["slash", "double_hit"])
    for attack in ("slash", "double_hit"):
        panel = strike_first(store, MEMBER, invasion.id, defender, attack)
    assert [strike.damage for _, strike in panel.invasion.strikes] == [3, 4]


def test_a_click_meant_for_another_invader_spends_nothing(store, id):
    defender = send_next(store, MEMBER, id)
    panel = defence.strike(store, MEMBER, id, defender.id, "tornado", position=2)
    assert (panel.outcome, panel.defenders[0]) == (Outcome.TARGET_FELL, defender)


@pytest.mark.parametrize("other", [FRIEND, ELSEWHERE])
def test_nobody_strikes_with_anothers_monster(store, id, other):
    defender = send_next(store, MEMBER, id)
    with pytest.raises(Refusal):
        defence.strike(store, other, id, defender.id, "tornado", 1)
    assert start_and_end.show(store, MEMBER).strikes == []


@pytest.mark.parametrize(
    "upset",
    [
        lambda store: monsters.release(store, MEMBER, monsters.show(store, MEMBER).id),
        lambda store: privacy.erase(store, MEMBER),
        lambda store: import_pokedex(store, MANAGER, b"zed,cosmic,Atlantis"),
    ],
    ids=["release", "privacy", "import"],
)
def test_the_others_can_finish_whatever_changes_midway(store, id, upset):
    for member in (MEMBER, FRIEND):
        catching.catch(store, member, "Asia")
    strike_first(store, MEMBER, id, send_next(store, MEMBER, id), "ice_storm")

    upset(store)
    play_out(store, id, FRIEND, MANAGER)

    assert history.stats(store, FRIEND).guardians_won == 1
    assert monsters.show(store, FRIEND).exp == 5
    assert defence.panel(store, MEMBER, id).candidates == []


def test_an_invasion_is_one_of_the_days_five_results(store, id):
    for _ in range(4):
        fights.spar(store, MEMBER)
    monsters.create(store, MEMBER, "Rex")
    for _ in range(2):
        strike_first(store, MEMBER, id, send_next(store, MEMBER, id, ["slash"]), "slash")
    assert [d.exp_gained for d in start_and_end.retreat(store, MEMBER).defenders] == [1, 1]
    assert fights.spar(store, MEMBER).rewards[0].exp == 0


@pytest.mark.parametrize("size", [0, 11])
def test_an_invasion_is_for_one_to_ten_members(store, size):
    with pytest.raises(Refusal, match="1 to 10"):
        start_and_end.start(store, MEMBER, size)
