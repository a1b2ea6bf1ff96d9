from contextlib import closing
from dataclasses import replace

from sqlalchemy import text

from kaijudex.admin import schema
from kaijudex.rules.species import Species
from kaijudex.services.pokedex import lookups, whole_lists
from kaijudex.settings import Settings
from kaijudex.storage.pokedex import staging
from kaijudex.storage.store import Store
from tests.db.test_migrations import load_fixture
from tests.support.data import MANAGER, MEMBER, all_rows
from tests.support.programs import alembic
from tests.support.scenes.pokedex import all_answers, give_catches, use_species


def test_a_released_pokedex_answers_as_a_fresh_import_and_its_scores_agree(empty_url):
    load_fixture(empty_url, "0002")
    with closing(Store(Settings(database_url=empty_url))) as store:
        with store.database.writing() as db:
            removed = "INSERT INTO catches VALUES (:server_id, :user_id, 'removed by an import')"
            db.execute(text(removed), MEMBER.ids)
            db.execute(text("UPDATE scores SET species_caught = 2"))
        schema.upgrade(store.database)
        schema.prepare(store)

        newcomer = replace(MANAGER, server_id=7)
        use_species(store, whole_lists.all_species(store, MEMBER), newcomer)
        give_catches(store, newcomer, "nidoranmale")
        assert all_answers(store, MEMBER) == all_answers(store, newcomer)
        assert lookups.world(store, MEMBER, 12).progress == (1, 31)


def test_a_downgrade_does_not_take_a_staged_pokedex_for_the_bundled_one(store, url):
    with staging.staged(store, MANAGER, [Species("weedle", "bug", ("Asia",))]):
        pass
    assert alembic("downgrade", "0003", url=url).code == 0
    assert len(all_rows(url)["pokedexes"]) == 1
    assert len(all_rows(url)["pokemon"]) == 151
