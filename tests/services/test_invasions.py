"""Sending, striking and ending."""

from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import text

from kaijudex import simulate_battle
from kaijudex.admin import upkeep
from kaijudex.errors import Refusal
from kaijudex.formats.battle_file import read_battle
from kaijudex.formats.battle_record import unpack
from kaijudex.rules.invasion.line import LENT
from kaijudex.rules.invasion.state import Aftermath
from kaijudex.rules.settings import Starters
from kaijudex.services import catching, history, leaderboard, monsters, open_store, privacy
from kaijudex.services.invasion import defence, start_and_end
from kaijudex.settings import Settings
from tests.db.test_migrations import load_fixture
from tests.support.data import ELSEWHERE, FRIEND, MANAGER, MEMBER, NOON, STRONGEST, all_rows
from tests.support.programs import kaijudex
from tests.support.scenes.imports import import_pokedex
from tests.support.scenes.invasions import (
    after,
    change_settings,
    give_exp,
    play_out,
    send_next,
    start_against,
    strike_first,
    strike_four_times,
    strike_once,
)


@pytest.fixture
def url(sqlite_url):
    """The races, the daily invasion and the rewards are also tried on PostgreSQL."""
    return sqlite_url


@pytest.fixture
def id(store):
    return start_and_end.start(store, MEMBER).id


def test_a_won_invasion_enters_history_as_a_battle(store, id, url):
    send_next(store, MANAGER, id)
    play_out(store, id, MEMBER, FRIEND)

    invasion = start_and_end.show(store, MEMBER)
    (file,) = all_rows(url)["battle_files"]
    again = simulate_battle(read_battle(unpack(file["packed"])).names)
    assert again.winner == "guardians"
    assert again.godzilla == [invader.name for invader in invasion.invaders[::2]]
    (entry,) = history.page(store, MEMBER, MANAGER.user_id).entries
    assert entry.number == invasion.battle_number


def test_the_damage_credited_adds_up_to_the_lines_hp(store, url):
    id = start_and_end.start(store, MEMBER, size=2).id
    play_out(store, id, MEMBER, FRIEND, MANAGER)

    invasion = start_and_end.show(store, MEMBER)
    hp = sum(invader.max_hp for invader in invasion.invaders)
    assert sum(part.damage for part in invasion.contributions) == hp
    assert sum(row["damage"] or 0 for row in all_rows(url)["defender_attacks"]) == hp


def test_one_members_invasion_is_open_at_a_time(store, id):
    with pytest.raises(Refusal, match="already under way"):
        start_and_end.start(store, FRIEND)
    start_and_end.retreat(store, MEMBER)
    assert len(start_and_end.start(store, FRIEND, size=10).invaders) == 40


@pytest.mark.parametrize("size", [0, 11])
def test_a_members_invasion_is_for_one_to_ten(store, size):
    with pytest.raises(Refusal, match="1 to 10"):
        start_and_end.start(store, MEMBER, size)


def test_a_server_can_leave_starting_to_its_managers(store):
    change_settings(store, starters=Starters.MANAGERS)
    with pytest.raises(Refusal, match="Manage Server"):
        start_and_end.start(store, MEMBER)
    with pytest.raises(Refusal, match="a manager starts them") as refused:
        start_and_end.show(store, MEMBER)
    assert refused.value.next_step is None

    id = start_and_end.start(store, MANAGER).id
    with pytest.raises(Refusal, match="already under way"):
        start_and_end.start(store, after(MEMBER, hours=2))
    with pytest.raises(Refusal, match="Manage Server") as refused:
        start_and_end.retreat(store, after(MEMBER, hours=2), is_confirmed=True)
    assert refused.value.retry_at is None
    assert strike_once(store, MEMBER, id).hit


def test_the_starter_may_retreat_until_someone_else_has_struck(store, id):
    strike_once(store, MEMBER, id)
    send_next(store, FRIEND, id)
    with pytest.raises(Refusal, match="Manage Server"):
        start_and_end.retreat(store, FRIEND)
    assert start_and_end.retreat(store, MEMBER).is_retreat

    strike_once(store, FRIEND, start_and_end.start(store, MEMBER).id)
    with pytest.raises(Refusal, match="Manage Server"):
        start_and_end.retreat(store, MEMBER, is_confirmed=True)


def test_a_manager_is_asked_first_and_confirms_only_the_one_shown(store, id):
    strike_once(store, FRIEND, id)
    with pytest.raises(start_and_end.RetreatNeedsConfirming):
        start_and_end.retreat(store, MANAGER)
    assert start_and_end.retreat(store, MANAGER, id, is_confirmed=True).is_retreat

    start_and_end.start(store, MEMBER)
    with pytest.raises(Refusal, match="is over"):
        start_and_end.retreat(store, MANAGER, id, is_confirmed=True)


def test_after_an_hour_with_no_strike_anyone_may_end_it_after_a_question(store, id):
    monsters.create(store, MEMBER, "Rex")
    strike_once(store, after(MEMBER, minutes=30), id)
    send_next(store, after(MEMBER, minutes=80), id)
    with pytest.raises(Refusal, match="Manage Server") as refused:
        start_and_end.retreat(store, after(FRIEND, minutes=89), is_confirmed=True)
    assert refused.value.retry_at == NOON + timedelta(minutes=90)

    friend = after(FRIEND, minutes=90)
    with pytest.raises(start_and_end.AlreadyUnderWay) as under_way:
        start_and_end.start(store, friend)
    assert under_way.value.invasion.retreat_for(friend).is_allowed
    with pytest.raises(start_and_end.RetreatNeedsConfirming):
        start_and_end.retreat(store, friend)
    start_and_end.retreat(store, friend, is_confirmed=True)

    assert defence.panel(store, MEMBER, id).part.exp == 5
    assert not defence.panel(store, MEMBER, start_and_end.start(store, friend).id).is_rewarded


def test_two_who_lose_together_may_end_it_at_once(store):
    id = start_against(store, "normal", hp=1000)
    strike_once(store, FRIEND, id)
    play_out(store, id, MEMBER)
    assert not defence.panel(store, MEMBER, id).retreat.is_allowed

    play_out(store, id, FRIEND)

    assert defence.panel(store, FRIEND, id).retreat.is_allowed
    assert start_and_end.retreat(store, FRIEND, is_confirmed=True).is_retreat


def release(store, actor):
    monsters.release(store, actor, 1)


@pytest.mark.parametrize(
    "use_case",
    [
        start_and_end.show,
        start_and_end.start,
        history.page,
        history.stats,
        leaderboard.rank,
        monsters.show,
        monsters.list_all,
        privacy.export,
        release,
        lambda store, actor: monsters.learn(store, actor, "slash"),
        lambda store, actor: catching.catch(store, actor, "Asia"),
    ],
)
def test_any_use_case_first_settles_an_overdue_invasion_at_its_deadline(store, url, use_case):
    monsters.create(store, MEMBER, "Rex")
    strike_four_times(store, MEMBER, start_against(store, "normal", hp=1, size=2))
    later = after(MEMBER, days=3)
    upkeep.sweep(store, later.now)

    use_case(store, later)

    rows = all_rows(url)
    assert [row["fought_at"].date() for row in rows["battles"]] == [(NOON + timedelta(1)).date()]
    assert [row["exp"] for row in rows["scores"]] == [5 + 3]


def test_the_first_look_after_the_deadline_shows_the_exp(store):
    monsters.create(store, MEMBER, "Rex")
    strike_four_times(store, MEMBER, start_against(store, "normal", hp=1, size=2))
    assert monsters.list_all(store, MEMBER)[0].exp == 5
    assert monsters.list_all(store, after(MEMBER, days=1))[0].exp == 5 + 3


def test_a_member_sends_three_different_monsters_and_is_lent_the_rest(store, id):
    monsters.create(store, MEMBER, "Rex")
    sent = [send_next(store, MEMBER, id, ["slash", "earthquake"]) for _ in range(3)]
    assert [defender.name for defender in sent] == ["Rex", "Rodan", "Jet Jaguar"]
    assert len(defence.send(store, MEMBER, id, 0, LENT, STRONGEST).defenders) == 3
    assert monsters.list_all(store, MEMBER)[0].attacks == {"wait": 0}
    assert [defender.stars for defender in sent] == [1, 0, 0]

    monsters.learn(store, MEMBER, "tornado")
    assert defence.panel(store, MEMBER, id).defenders[0].unused == ("earthquake", "slash")


@pytest.mark.parametrize("attacks", [[], ["wait"], ["hug"], [*STRONGEST, "slash"]])
def test_sending_keeps_to_the_cap(store, id, attacks):
    with pytest.raises(Refusal, match=r"1 to 4 attacks|other than Wait"):
        defence.send(store, MEMBER, id, 3, LENT, attacks)


@pytest.mark.parametrize(("rarity", "exp", "stars"), [("common", 0, 1), ("rare", 90, 5)])
def test_stars_add_after_the_factor_to_the_first_strike_that_does_damage(store, rarity, exp, stars):
    import_pokedex(store, MANAGER, f"name,type,place,rarity\neevee,normal,Asia,{rarity}".encode())
    catching.catch(store, MEMBER, "Asia")
    give_exp(store, MEMBER, exp)
    id = start_against(store, "flying", hp=30)
    attacks = ["earthquake", "ice_storm", "slash"]
    defender = send_next(store, MEMBER, id, attacks)
    hits = [strike_first(store, MEMBER, id, defender, attack).hit for attack in attacks]
    assert [hit.damage for hit in hits] == [0, 6 + stars, 2]


@pytest.mark.parametrize(("exp", "stars"), [(0, 1), (40, 2), (90, 3)])
def test_the_monster_with_the_edge_is_offered_first_and_adds_to_each_strike(store, exp, stars):
    import_pokedex(store, MANAGER, b"squirtle,water,Asia")
    catching.catch(store, MEMBER, "Asia")
    give_exp(store, MEMBER, exp)
    monsters.create(store, MEMBER, "Active")
    import_pokedex(store, MANAGER, b"zed,cosmic,Atlantis")
    id = start_against(store, "fire", hp=30)

    defender = send_next(store, MEMBER, id, ["slash", "earthquake"])
    hits = [strike_first(store, MEMBER, id, defender, attack).hit for attack in defender.unused]

    assert defender.name == "Squirtle"
    assert [hit.damage for hit in hits] == [4 + 1 + stars, 2 + 1]
    assert strike_once(store, FRIEND, id, "slash").hit.damage == 2


def test_a_click_meant_for_another_invader_spends_nothing(store, id):
    defender = send_next(store, MEMBER, id)
    panel = defence.strike(store, MEMBER, id, defender.id, "tornado", position=2)
    assert "had already fallen" in panel.miss
    assert panel.defenders == [defender]


def test_a_strike_returns_what_a_fresh_look_would(store, id):
    defender = send_next(store, MEMBER, id)
    for attack in STRONGEST:
        panel, fresh = (
            strike_first(store, MEMBER, id, defender, attack),
            defence.panel(store, MEMBER, id),
        )
        assert panel.front.line == fresh.front.line
        assert panel.defenders[0].unused == fresh.defenders[0].unused
        assert panel.candidates == fresh.candidates


def test_nobody_strikes_with_anothers_monster_or_sees_another_servers_invasion(store, id):
    defender = send_next(store, MEMBER, id)
    with pytest.raises(Refusal, match="not yours"):
        defence.strike(store, FRIEND, id, defender.id, "tornado", 1)
    assert defence.strike(store, ELSEWHERE, id, defender.id, "tornado", 1) == Aftermath(None)
    assert start_and_end.show(store, MEMBER).hits == []


@pytest.mark.parametrize(
    "upset",
    [
        lambda store: release(store, MEMBER),
        lambda store: privacy.erase(store, MEMBER),
        lambda store: import_pokedex(store, MANAGER, b"zed,cosmic,Atlantis"),
    ],
    ids=["release", "privacy", "import"],
)
def test_the_others_can_finish_whatever_changes_midway(store, id, upset):
    for member in (MEMBER, FRIEND):
        catching.catch(store, member, "Asia")
    strike_once(store, MEMBER, id)

    upset(store)
    play_out(store, id, FRIEND, replace(MANAGER, is_manager=False))

    assert history.stats(store, FRIEND).invasions == (1, 0)
    assert monsters.list_all(store, FRIEND)[0].exp == 5 + 3


def test_a_released_invasion_keeps_its_turns_its_rewards_and_its_retreat(empty_url):
    load_fixture(empty_url, "0002")
    assert kaijudex("db", "upgrade", url=empty_url).code == 0
    with closing(open_store(Settings(database_url=empty_url))) as store:
        assert start_and_end.find(store, MEMBER, 1).is_retreat
        defender = defence.panel(store, MEMBER, 2).defenders[0]
        assert defender.is_rewarded
        strike_first(store, MEMBER, 2, defender, "ice_storm")
        assert start_and_end.show(store, MEMBER).hits[-1].attack == "ice_storm"
        assert defence.panel(store, MEMBER, 2).defenders[0].exp_gained is None

        ended = start_and_end.retreat(store, MANAGER, is_confirmed=True)
        assert ended.goal * 4 == len(ended.invaders)
        assert ended.defenders[0].exp_gained == 5 + 3 * ended.waves_beaten


def test_daily_invasions_that_ended_before_waves_get_their_goal_and_the_record_then(empty_url):
    load_fixture(empty_url, "0009")
    with closing(open_store(Settings(database_url=empty_url))) as store:
        with store.writing_unlocked() as db:
            db.execute(text("UPDATE invasions SET is_daily = true, battle_number = id"))
            db.execute(text("UPDATE invaders SET hp = 0"))
        assert kaijudex("db", "upgrade", url=empty_url).code == 0
        first, second = (start_and_end.find(store, MEMBER, id) for id in (1, 2))
    assert first.is_won
    assert [one.goal * 4 for one in (first, second)] == [first.total, second.total]
    assert (first.record, second.record) == (0, first.goal)
