"""The models, in a plain Session."""

import pytest
from sqlalchemy import select
from sqlalchemy.orm import Session

from kaijudex.storage.store import session_on
from kaijudex_db.models import Attack, Battle, Monster, Server
from tests.support.data import BEATEN, all_rows
from tests.support.programs import kaijudex


@pytest.fixture
def rex(url):
    kaijudex("monster", "create", "Rex", url=url)
    kaijudex("monster", "learn", "slash", url=url)


def test_a_monster_and_its_attacks_lead_to_each_other(store, rex):
    with store.reading_ungated() as db, Session(db) as session:
        monster = session.scalars(select(Monster)).one()
        assert [attack.name for attack in monster.attacks] == ["wait", "slash"]
        assert monster.attacks[1].monster is monster
        assert monster.server.monsters == [monster]
        assert repr(monster) == f"Monster(id={monster.id}, name='Rex')"


def test_attacks_are_saved_and_removed_through_their_monster(store, url, rex):
    with store.writing_unlocked() as db, session_on(db) as session:
        monster = session.scalars(select(Monster)).one()
        del monster.attacks[0]
        monster.attacks.append(Attack(slot=2, name="tornado", damage=4))
    assert list(kaijudex("monster", "show", "--json", url=url).json["attacks"]) == [
        "slash",
        "tornado",
    ]


@pytest.mark.parametrize(
    ("model", "emptied"),
    [
        (Monster, {"monsters", "attacks"}),
        (Battle, {"battles", "battle_files", "battle_tallies"}),
        (Server, {"servers", "monsters", "attacks", "battles", "battle_files", "battle_tallies"}),
    ],
)
def test_deleting_a_row_deletes_its_parts(store, url, rex, model, emptied):
    kaijudex("battle", "-", stdin=BEATEN, url=url)
    assert all(all_rows(url)[table] for table in emptied)
    with store.writing_unlocked() as db, session_on(db) as session:
        session.delete(session.scalars(select(model)).one())
    assert not any(all_rows(url)[table] for table in emptied)


def test_a_session_is_undone_with_its_transaction(store, url, rex):
    def rename_and_fail():
        with store.writing_unlocked() as db:
            with session_on(db) as session:
                session.scalars(select(Monster)).one().name = "Max"
            raise LookupError

    with pytest.raises(LookupError):
        rename_and_fail()
    assert all_rows(url)["monsters"][0]["name"] == "Rex"
