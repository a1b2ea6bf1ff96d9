from collections import Counter
from dataclasses import replace
from datetime import timedelta

import pytest

from kaijudex.admin import upkeep
from kaijudex.errors import OutOfDate, Refusal
from kaijudex.language import speaking
from kaijudex.rules import owned_monster
from kaijudex.rules.species import Species
from kaijudex.services import catching, moderation, privacy, settings, sightings, today
from tests.support.data import ELSEWHERE, FRIEND, MANAGER, MEMBER, NOON, SERVER, all_rows
from tests.support.races import after_dying_at_each_statement, succeeded
from tests.support.scenes.invasions import after, start_against, strike_once
from tests.support.scenes.managers import configure
from tests.support.scenes.pokedex import edit, remove, use_species
from tests.support.scenes.sightings import appear, name_it, tend, turn_sightings_on

WORLD = [
    Species("Emberling", "magma", ("Isle", "Reef"), "rock"),
    Species("Twin", "rock", ("Reef", "Isle"), "magma"),
    Species("Stray", "magma", ("Isle",), "rock"),
    Species("Plain", "magma", ("Isle", "Reef")),
]
MIDNIGHT = NOON.replace(hour=0)


@pytest.fixture
def sighted(store):
    use_species(store, WORLD)
    return appear(store, "Emberling")


def posted_over(store, start, days):
    moments = (start + timedelta(minutes=20 * step) for step in range(72 * days))
    return [one for now in moments for one in tend(store, now, seed=int(now.timestamp()))]


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
def test_they_spread_over_the_day_and_pause_until_a_try_or_a_strike(store):
    turn_sightings_on(store, 3, MIDNIGHT)
    times = [one.appeared_at for one in posted_over(store, MIDNIGHT, days=4)]
    assert [(time - MIDNIGHT) // timedelta(hours=8) for time in times] == list(range(9))
    assert len({time.time() for time in times}) > 6
    member = after(MEMBER, days=3, hours=12)
    assert settings.show(store, replace(MANAGER, now=member.now)).are_sightings_paused

    name_it(store, member, appear(store, now=member.now - timedelta(hours=1)), "mew")
    assert len(posted_over(store, member.now, days=1)) == 3

    member = after(member, days=5)
    assert not tend(store, member.now)
    strike_once(store, member, start_against(store, "normal", 9, member))
    assert posted_over(store, member.now, days=1)


def test_turning_them_off_and_on_brings_no_more_than_the_days_number(store):
    with pytest.raises(Refusal, match="Sightings have no channel"):
        configure(store, sightings=1)
    with pytest.raises(Refusal, match="from 0 to 6"):
        turn_sightings_on(store, 7)
    posted = []
    for count in (2, 0) * 4:
        turn_sightings_on(store, count)
        posted += tend(store, NOON)
    assert len(posted) == 2
    assert not tend(store, NOON + timedelta(days=1))
    assert sightings.servers_due(store, NOON + timedelta(days=9)) == []


def test_any_species_that_fits_is_right_and_catches_the_sighted_one(store, sighted):
    for unknown in ("Embrling", "", "\x00"):
        with pytest.raises(Refusal, match="is called"):
            name_it(store, MEMBER, sighted, unknown)
    assert not name_it(store, MEMBER, sighted, "stray").caught
    assert not name_it(store, MEMBER, sighted, "plain").caught
    assert name_it(store, MEMBER, sighted, " TWÍN! ").caught.species.name == "Emberling"
    assert catching.catch(store, MEMBER, "Isle").catches_left == 2
    assert today.look(store, MEMBER).sightings == []
    assert [chance.tries_left for chance in today.look(store, FRIEND).sightings] == [3]


def test_deleting_ones_data_or_a_reset_gives_back_no_try_and_no_catch(store, sighted):
    name_it(store, MEMBER, sighted, "Emberling")
    for _ in range(3):
        name_it(store, FRIEND, sighted, "Stray")
    for actor, refusal in ((MEMBER, "already named"), (FRIEND, "no tries left")):
        assert b"sighting-try" in privacy.export(store, actor)
        privacy.erase(store, actor)
        moderation.reset(store, MANAGER, actor.user_id)
        with pytest.raises(Refusal, match=refusal):
            sightings.guess(store, after(actor, hours=23), sighted, 3, "Emberling")


def test_what_is_refused_costs_no_try_and_tells_nothing(store, sighted, monkeypatch):
    moderation.block(store, MANAGER, FRIEND.user_id)
    for actor, refusal in (
        (FRIEND, "blocked"),
        (ELSEWHERE, "has gone"),
        (after(MEMBER, days=1), "has gone"),
    ):
        with pytest.raises(Refusal, match=refusal):
            sightings.guess(store, actor, sighted, 3, "Emberling")
    with pytest.raises(OutOfDate):
        sightings.guess(store, MEMBER, sighted, 2, "Emberling")
    with monkeypatch.context() as patch:
        patch.setattr(owned_monster, "MAX_MONSTERS", 0)
        with pytest.raises(Refusal, match="Make room"):
            sightings.guess(store, MEMBER, sighted, 3, "Stray")
    assert sightings.chance(store, MEMBER, sighted).tries_left == 3


def test_it_follows_a_rename_keeps_its_clues_and_goes_with_its_species(store, sighted):
    edit(store, "Emberling", name="Cinder", type="ice")
    assert name_it(store, MEMBER, sighted, "Cinder").caught
    assert name_it(store, MANAGER, sighted, "Twin").caught.species.name == "Cinder"
    remove(store, "Cinder")
    with pytest.raises(Refusal, match="has gone"):
        name_it(store, FRIEND, sighted, "Twin")


@pytest.mark.parametrize("setting", ["language", "managers_language"])
def test_an_open_one_takes_the_servers_new_language_with_its_description(store, setting):
    appear(store, "mew")
    configure(store, **{setting: "es"})
    with speaking("es"):
        appear(store, "mew")
    earlier, spanish = (chance.sighting for chance in today.look(store, MEMBER).sightings)
    assert (earlier.language, earlier.description) == ("es", spanish.description)


def test_a_post_is_retried_only_while_discord_would_know_its_nonce(store, sighted):
    def claimed(**time):
        return sightings.claim(store, SERVER, NOON + timedelta(**time), 0)

    assert [len(claimed(seconds=n)) for n in (0, 10, 45, 600)] == [1, 0, 1, 0]
    sightings.guess(store, after(MEMBER, hours=1), sighted, 3, "Twin", post_id=55)
    assert [one.message_id for one in claimed(hours=1)] == [55]


def test_a_name_during_an_edit_is_counted_and_old_sightings_are_dropped(store, url, sighted):
    (claimed,) = sightings.claim(store, SERVER, NOON, 0)
    name_it(store, MEMBER, sighted, "Twin")
    sightings.shown(store, SERVER, replace(claimed, message_id=5), NOON)
    assert [one.named for one in sightings.claim(store, SERVER, NOON, 0)] == [1]

    tend(store, NOON + timedelta(days=1))
    assert all_rows(url)["sightings"] == []
    appear(store)
    upkeep.sweep(store, NOON + timedelta(days=7))
    assert all_rows(url)["sightings"] == all_rows(url)["allowance_uses"] == []


def test_only_the_first_to_name_it_has_the_better_odds_of_a_shiny(store, sighted):
    seed = 43  # Its first draw is 0 among 10, and not among 50.
    guesses = [name_it(store, replace(a, seed=seed), sighted, "Twin") for a in (MEMBER, FRIEND)]
    assert [guess.caught.monster.is_shiny for guess in guesses] == [True, False]


def test_a_post_or_an_answer_that_dies_at_any_statement_stores_nothing(store, url):
    turn_sightings_on(store)
    (sighting,) = after_dying_at_each_statement(sightings.claim, store, SERVER, NOON, 0)
    after_dying_at_each_statement(sightings.guess, store, MEMBER, sighting.id, 3, sighting.species)
    rows = all_rows(url)
    assert [row["named"] for row in rows["sightings"]] == [len(rows["monsters"])] == [1]


def test_racing_schedules_make_one_and_racing_members_catch_one_each(racers, url, store):
    turn_sightings_on(store, 6)
    claims = racers.race(url, [(sightings.claim, SERVER, NOON, seed) for seed in range(8)])
    ((sighting,),) = filter(None, claims)

    members = [replace(MEMBER, user_id=n + 1) for n in range(6)]
    calls = [
        (sightings.guess, one, sighting.id, 3, sighting.species) for one in members for _ in "abc"
    ]
    guesses = succeeded(racers.race(url, calls))

    assert sorted(guess.chance.sighting.named for guess in guesses) == list(range(6))
    owners = Counter(monster["user_id"] for monster in all_rows(url)["monsters"])
    assert owners == dict.fromkeys(range(1, 7), 1)
