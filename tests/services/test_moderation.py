import pytest

from kaijudex.errors import Refusal
from kaijudex.services import history, moderation, monsters
from kaijudex.services.invasion import start_and_end
from tests.support.data import ELSEWHERE, FRIEND, MANAGER, MEMBER, all_rows
from tests.support.scenes.fights import duel, spar
from tests.support.scenes.invasions import send_next


def play_as(store, actor, name):
    monster = monsters.create(store, actor, name)
    monsters.select(store, actor, name)
    spar(store, actor)
    return monster


def release(store, monster):
    monsters.release(store, MEMBER, monster.id)


def reset(store, _):
    moderation.reset(store, MANAGER, MEMBER.user_id)


def rename_and_release(store, monster):
    monsters.rename(store, MEMBER, monster.name, "Angel")
    release(store, monster)


def release_and_use_again(store, monster):
    release(store, monster)
    play_as(store, MEMBER, "RUDE")


@pytest.mark.parametrize("hide", [release, reset, rename_and_release, release_and_use_again])
def test_a_name_stays_within_reach_after_its_monster_has_gone(store, url, hide):
    monster = play_as(store, MEMBER, "Rude")
    duel(store, MEMBER, FRIEND)
    duel(store, FRIEND, MEMBER)
    send_next(store, MEMBER, start_and_end.start(store, MEMBER).id)
    start_and_end.retreat(store, MANAGER, is_confirmed=True)
    hide(store, monster)
    assert all("Rude" in repr(all_rows(url)[table]) for table in ("fights", "defenders"))
    assert "Rude" in moderation.monsters_of(store, MANAGER, MEMBER.user_id)
    with pytest.raises(Refusal, match="1 to 32 characters"):
        moderation.rename(store, MANAGER, MEMBER.user_id, "rude", " ")

    moderation.rename(store, MANAGER, MEMBER.user_id, "rude", "Rex")

    assert "rude" not in repr(all_rows(url)).lower()
    assert history.show(store, FRIEND, 1)[0].sides[0].monster == "Rex"


def test_a_past_name_changes_for_one_member_in_one_server(store):
    for actor in (MEMBER, FRIEND, ELSEWHERE):
        play_as(store, actor, "Rude")
    monsters.rename(store, MEMBER, "Rude", "Angel")

    moderation.rename(store, MANAGER, MEMBER.user_id, "Rude", "Rex")

    entries = history.page(store, MEMBER).entries + history.page(store, ELSEWHERE).entries
    assert [fight.sides[0].monster for fight in entries] == ["Rude", "Rex", "Rude"]
    assert monsters.show(store, MEMBER).name == "Angel"
