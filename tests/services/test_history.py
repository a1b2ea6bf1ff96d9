import os
import sqlite3
from contextlib import closing

import pytest

from kaijudex.errors import Refusal
from kaijudex.formats.battle_record import unpack
from kaijudex.rules.history import EntryKind, InvasionSummary
from kaijudex.services import history, open_store, privacy
from kaijudex.services.invasion import start_and_end
from kaijudex.settings import Settings
from kaijudex.wording.history import outcome_with_figures, who_won
from tests.support.data import ELSEWHERE, FRIEND, MANAGER, MEMBER, NOON, all_rows
from tests.support.scenes.battles import upload
from tests.support.scenes.fights import duel, spar
from tests.support.scenes.invasions import play_out, start_against, strike_once


def numbers(page):
    return [entry.number for entry in page.entries], page.has_newer, page.has_older


def test_a_battle_comes_back_as_it_was_stored(store):
    stored = upload(store, MEMBER, "ゴジラ", "Gigan", "Godzilla")
    entry, packed = history.show(store, FRIEND, stored.number)
    assert (entry, entry.fought_at, entry.first_in_line) == (stored, NOON, "Gigan")
    assert unpack(packed).decode() == "ゴジラ\nGigan\nGodzilla\n"


def test_pages_mix_battles_and_fights_newest_first(store):
    for number in range(1, 8):
        spar(store, FRIEND) if number % 3 == 0 else upload(store, MEMBER, "Gigan")

    assert numbers(history.page(store, MEMBER, size=3)) == ([7, 6, 5], False, True)
    assert numbers(history.page(store, MEMBER, before=5, size=3)) == ([4, 3, 2], True, True)
    assert numbers(history.page(store, MEMBER, before=2, size=3)) == ([1], True, False)
    assert numbers(history.page(store, MEMBER, after=1, size=3)) == ([4, 3, 2], True, True)
    assert numbers(history.page(store, MEMBER, after=5, size=3)) == ([7, 6, 5], False, True)
    assert numbers(history.page(store, MEMBER, FRIEND.user_id)) == ([6, 3], False, False)


def test_stats_add_up_spellings_and_forget_what_is_deleted(store):
    upload(store, MEMBER, "Gigan", "Orga", "Godzilla", "Mothra")
    upload(store, FRIEND, "gigan", "Mothra", "Hedorah")
    upload(store, ELSEWHERE, "Orga", "Mothra")
    stats = history.stats(store, MEMBER)
    assert (stats.battles, stats.arrivals, stats.defeated) == ((1, 1), 7, 3)
    assert stats.most_defeated == (("Gigan", 2), ("Orga", 1))

    history.remove(store, MEMBER, 1)
    assert history.stats(store, MEMBER).most_defeated == (("gigan", 1),)


def test_stats_give_the_spelling_that_most_battles_used(store):
    upload(store, MEMBER, *["GIGAN", "Mothra"] * 5)
    for name in ("Gigan", "gigan", "Gigan"):
        upload(store, MEMBER, name, "Mothra")
    assert history.stats(store, MEMBER).most_defeated == (("Gigan", 8),)


def test_stats_count_invasions_apart(store):
    upload(store, MEMBER, "Gigan", "Mothra")
    retreat_after_strikes(store, MEMBER)
    assert who_won(history.stats(store, MEMBER)) == [
        "1 battle: the guardians won 1 and the space monsters 0.",
        "1 invasion: the defenders won 0 and the invaders 1.",
    ]


def test_only_the_author_or_a_manager_deletes_and_numbers_are_not_reused(store):
    upload(store, MEMBER, "Gigan")
    spar(store, MEMBER)
    with pytest.raises(Refusal, match="Manage Server"):
        history.remove(store, FRIEND, 1)
    history.remove(store, MANAGER, 1)
    history.remove(store, MEMBER, 2)
    assert upload(store, MEMBER, "Gigan").number == 3
    assert numbers(history.page(store, MEMBER))[0] == [3]


@pytest.mark.parametrize("number", [1, -1, 2**70])
def test_another_server_cannot_reach_an_entry(store, number):
    upload(store, MEMBER, "Gigan")
    for service in (history.show, history.remove):
        with pytest.raises(Refusal, match="has no #"):
            service(store, ELSEWHERE, number)


def test_the_quota_says_how_to_make_room_and_deleting_makes_it(url):
    names = [os.urandom(50).hex() for _ in range(12_000)]
    with closing(open_store(Settings(database_url=url, battle_quota_mib=1))) as store:
        upload(store, MEMBER, *names)
        with pytest.raises(Refusal, match=r"limit of 1 MiB.*/history delete"):
            upload(store, FRIEND, *names)
        history.remove(store, MEMBER, 1)
        assert upload(store, FRIEND, *names).number == 2


@pytest.mark.parametrize(
    "names",
    [
        ["Gigan"],
        [*(f"Kaiju {n}" for n in range(100)), *["Mothra"] * 100],
        [*(f"{'怪' * 97}{n}" for n in range(30)), *["Mothra"] * 30],
    ],
    ids=["one name", "many tallies", "long tallies"],
)
def test_the_quota_charges_about_what_sqlite_grows_by(sqlite_url, names):
    with closing(open_store(Settings(database_url=sqlite_url))) as store:
        with closing(sqlite3.connect(store.database.file)) as db:
            size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            (before,) = db.execute(size).fetchone()
            for _ in range(300 if len(names) == 1 else 20):
                upload(store, MEMBER, *names)
            grown = db.execute(size).fetchone()[0] - before
        assert bytes_charged(sqlite_url) == pytest.approx(grown, rel=0.35)
        privacy.erase(store, MEMBER)
        assert bytes_charged(sqlite_url) == 0


def bytes_charged(url):
    return sum(server["battle_bytes"] for server in all_rows(url)["servers"])


def retreat_after_strikes(store, *members):
    id = start_against(store, "normal", hp=20)
    for member in members:
        strike_once(store, member, id)
    start_and_end.retreat(store, MANAGER, is_confirmed=True)


def test_an_invasions_entry_tells_where_who_and_how_it_ended(store):
    play_out(store, start_against(store, "normal", hp=1), MEMBER)
    retreat_after_strikes(store, MEMBER, FRIEND, FRIEND)
    retreat, won = history.page(store, MEMBER).entries

    continent, line = won.invasion.continent, won.invaders
    assert won.invasion == InvasionSummary(continent, False, False, defenders=1, damage=line)
    assert outcome_with_figures(won) == (
        f"Invasion of {continent} beaten: "
        f"{line} of {line} invaders defeated, 1 defender, {line} damage"
    )
    assert "ended in a retreat: 0 of" in outcome_with_figures(retreat)
    in_full = history.show(store, MEMBER, 2)[0].invasion
    assert in_full.defenders == 2
    assert dict(in_full.damage_by_member).keys() == {FRIEND.user_id, MEMBER.user_id}
    assert sum(damage for _, damage in in_full.damage_by_member) == in_full.damage


def test_a_list_can_be_of_one_kind(store):
    upload(store, MEMBER, "Gigan")
    spar(store, MEMBER)
    retreat_after_strikes(store, FRIEND)
    upload(store, FRIEND, "Gigan")
    for kind, everyones, friends in [
        (EntryKind.BATTLES, [4, 1], [4]),
        (EntryKind.FIGHTS, [2], []),
        (EntryKind.INVASIONS, [3], [3]),
    ]:
        assert numbers(history.page(store, MEMBER, kind=kind))[0] == everyones
        assert numbers(history.page(store, MEMBER, FRIEND.user_id, kind=kind))[0] == friends


@pytest.mark.parametrize("is_erased", [False, True])
def test_an_entry_that_involves_another_member_needs_a_manager(store, is_erased):
    duel(store, MEMBER, FRIEND)
    retreat_after_strikes(store, MEMBER, FRIEND)
    retreat_after_strikes(store, MEMBER)
    if is_erased:
        privacy.erase(store, FRIEND)
    for number in (1, 2):
        with pytest.raises(Refusal, match=r"Manage Server.*another member"):
            history.remove(store, MEMBER, number)
        history.remove(store, MANAGER, number)
    history.remove(store, MEMBER, 3)
    assert history.page(store, MEMBER).entries == []


def test_deleting_an_invasion_takes_its_rows_and_no_others(store, url):
    start_and_end.start(store, ELSEWHERE)
    start_and_end.retreat(store, ELSEWHERE, is_confirmed=True)
    tables = ("invasions", "invaders", "defenders", "defender_attacks", "battles")
    before = all_rows(url)
    retreat_after_strikes(store, MEMBER, FRIEND)
    history.remove(store, MANAGER, 1)
    after = all_rows(url)
    assert len(before["invasions"]) == 1
    for table in tables:
        assert after[table] == before[table]
    with pytest.raises(Refusal, match="/invasion start"):
        start_and_end.show(store, MEMBER)
