import os
from contextlib import closing

import pytest

from kaijudex.errors import Refusal
from kaijudex.formats.battle_record import unpack
from kaijudex.services import fights, history
from kaijudex.settings import Settings
from kaijudex.storage.store import Store
from tests.support.data import ELSEWHERE, FRIEND, MANAGER, MEMBER, NOON
from tests.support.scenes.battles import upload


def numbers(page):
    return [entry.number for entry in page.entries], page.has_newer, page.has_older


def test_a_battle_comes_back_as_it_was_stored(store):
    stored = upload(store, MEMBER, "ゴジラ", "Gigan", "Godzilla")
    entry, packed = history.show(store, FRIEND, stored.number)
    assert (entry, entry.fought_at, entry.first_in_line) == (stored, NOON, "Gigan")
    assert unpack(packed).decode() == "ゴジラ\nGigan\nGodzilla\n"


def test_pages_mix_battles_and_fights_newest_first(store):
    for number in range(1, 8):
        fights.spar(store, FRIEND) if number % 3 == 0 else upload(store, MEMBER, "Gigan")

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
    assert (stats.battles, stats.guardians_won, stats.arrivals, stats.defeated) == (2, 1, 7, 3)
    assert [(n.lower(), count) for n, count in stats.most_defeated.items()] == [
        ("gigan", 2),
        ("orga", 1),
    ]

    history.remove(store, MEMBER, 1)
    assert history.stats(store, MEMBER).most_defeated == {"gigan": 1}


def test_only_the_author_or_a_manager_deletes_and_numbers_are_not_reused(store):
    upload(store, MEMBER, "Gigan")
    fights.spar(store, MEMBER)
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
    with closing(Store(Settings(database_url=url, battle_quota_mib=1))) as store:
        upload(store, MEMBER, *names)
        with pytest.raises(Refusal, match=r"limit of 1 MiB.*/history delete"):
            upload(store, FRIEND, *names)
        history.remove(store, MEMBER, 1)
        assert upload(store, FRIEND, *names).number == 2
