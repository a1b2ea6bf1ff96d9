from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import insert, select, update

from kaijudex.language import speaking
from kaijudex.rules.fights import RESULTS_A_DAY, Blow, Bout
from kaijudex.services import catching, fights, history, moderation, monsters, privacy
from kaijudex.storage import battles
from kaijudex.wording.fights import outcome, outcome_with_members
from kaijudex_db import models
from kaijudex_db.models import Fight
from tests.support.data import FRIEND, MANAGER, MEMBER, NOON, SERVER, TROLL
from tests.support.programs import alembic
from tests.support.scenes import fights as scene

KEPT = 3


@pytest.fixture(autouse=True)
def _keep_few(monkeypatch):
    monkeypatch.setattr("kaijudex.rules.fights.MAX_PRACTICE_FIGHTS", KEPT)


def add_released_spar(store, member, name):
    with store.writing_locked(SERVER) as db:
        number = battles.next_number(db, SERVER)
        row = insert(Fight).values(
            server_id=SERVER,
            number=number,
            fought_at=NOON,
            is_spar=True,
            challenger_id=member.user_id,
            challenger_monster=name,
            challenger_type="Normal",
            opponent_monster="Gloom",
            opponent_type="grass",
            bout={
                "version": 2,
                "sides": [{"hp": 2, "level": None}, {"hp": 20, "level": None}],
                "blows": [Blow(0, "wait", 0)._asdict(), Blow(1, "slash", 2)._asdict()],
            },
        )
        db.execute(row)
    return number


def shown(store, number):
    return history.show(store, MEMBER, number)[0]


def numbers(store):
    return sorted(entry.number for entry in history.page(store, MEMBER, size=100).entries)


def spars(store, member, count):
    return [scene.spar(store, member).number for _ in range(count)]


def test_a_released_fight_opens(store):
    fight = shown(store, add_released_spar(store, MEMBER, "Rex"))
    assert fight.bout == Bout((2, 20), (Blow(0, "wait", 0), Blow(1, "slash", 2)))
    assert fight.bout.winner == 1
    assert [side.stars for side in fight.sides] == [0, 0]
    assert [side.shown_name for side in fight.sides] == ["Rex", "Gloom"]


def test_a_fight_keeps_both_types_and_the_portrait_of_its_species(store):
    for seed in range(3):
        member = replace(MEMBER, user_id=seed + 1, seed=seed)
        caught = catching.catch(store, member, "Asia").monster
        fight = scene.duel(store, member, FRIEND)
        assert shown(store, fight.number) == fight
        assert fight.sides[0].look == caught.look


def test_the_stored_fields_have_names_and_a_version(store):
    scene.duel(store, MEMBER, FRIEND)
    with store.reading(MEMBER) as db:
        stored = db.scalar(select(Fight.bout))
    assert stored["version"] == 2
    assert stored["sides"] == [{"hp": 18, "level": 1, "stars": 1}] * 2
    assert stored["blows"][0] == {"side": 1, "attack": "ice_storm", "damage": 3}


def test_a_downgrade_leaves_fights_that_the_older_code_reads(store, url):
    fight = scene.spar(store, MEMBER)
    assert alembic("downgrade", "0007", url=url).code == 0
    with store.reading_ungated() as db:
        assert db.scalar(select(Fight.bout)) == {
            "hp": list(fight.bout.hp),
            "blows": [list(blow) for blow in fight.bout.blows],
        }


def test_a_new_name_reaches_that_monsters_fights_and_challenges_and_no_others(store):
    under_its_first_name = scene.duel(store, FRIEND, MEMBER).number
    monsters.rename(store, MEMBER, "Minilla", "Rude")
    released = add_released_spar(store, MEMBER, "Rude")
    anothers = add_released_spar(store, FRIEND, "Rude")
    challenge = scene.challenge(store, MEMBER, FRIEND)

    moderation.rename(store, MANAGER, MEMBER.user_id, "Rude", "Nice")

    assert [s.monster for s in shown(store, under_its_first_name).sides] == ["Minilla", "Nice"]
    assert shown(store, released).sides[0].monster == "Nice"
    assert shown(store, anothers).sides[0].monster == "Rude"
    assert fights.accept(store, FRIEND, challenge, None).fight.sides[0].monster == "Nice"


def test_only_the_latest_practice_is_kept_beside_rewarded_and_released_fights(store):
    released = add_released_spar(store, MEMBER, "Rex")
    rewarded = spars(store, MEMBER, RESULTS_A_DAY)
    practice = spars(store, MEMBER, KEPT + 2)
    assert numbers(store) == [released, *rewarded, *practice[-KEPT:]]


def test_a_shared_fight_stays_until_it_is_old_for_both(store):
    spars(store, MEMBER, RESULTS_A_DAY)
    spars(store, TROLL, RESULTS_A_DAY)
    own = scene.spar(store, MEMBER).number
    shared = scene.duel(store, TROLL, MEMBER).number

    spars(store, TROLL, KEPT + 1)
    assert {own, shared} <= set(numbers(store))

    spars(store, MEMBER, KEPT)
    assert len(numbers(store)) == 2 * RESULTS_A_DAY + 2 * KEPT


def test_a_fight_that_rewarded_either_side_is_kept(store):
    spars(store, MEMBER, RESULTS_A_DAY)
    rewarded = [scene.duel(store, MEMBER, FRIEND).number for _ in range(RESULTS_A_DAY)]
    practice = [scene.duel(store, MEMBER, FRIEND).number for _ in range(KEPT + 2)]
    assert numbers(store)[RESULTS_A_DAY:] == [*rewarded, *practice[-KEPT:]]


def test_draws_pay_nothing_and_do_not_pile_up(store):
    for member in (MEMBER, FRIEND):
        monsters.learn(store, member, "slash")
    with store.writing_locked(SERVER) as db:
        db.execute(update(models.Monster).values(type="ghost"))
    days = [NOON + timedelta(days=day) for day in range(KEPT + 2)]
    draws = [scene.duel(store, replace(MEMBER, now=n), replace(FRIEND, now=n)) for n in days]
    assert {draw.bout.winner for draw in draws} == {None}
    assert monsters.show(store, MEMBER).exp == 0
    assert len(numbers(store)) == KEPT


def test_an_erased_members_monster_is_worded_in_the_readers_language(store):
    monsters.learn(store, FRIEND, "sneak_attack")
    number = scene.duel(store, TROLL, FRIEND).number
    privacy.erase(store, TROLL)
    fight = shown(store, number)
    assert (
        outcome_with_members(fight, lambda _: "Bo") == "A former member's monster beat Bo's Minilla"
    )
    with speaking("es"):
        assert outcome(fight).startswith("Un monstruo ")
        assert outcome_with_members(fight, lambda _: "Bo").startswith(
            "El monstruo de un exmiembro "
        )
