from contextlib import closing
from dataclasses import replace

from sqlalchemy import text

from kaijudex.admin import schema
from kaijudex.services import open_store
from kaijudex.settings import Settings
from tests.db.test_migrations import load_fixture
from tests.support.data import MANAGER, MEMBER, all_rows
from tests.support.programs import alembic
from tests.support.scenes.pokedex import (
    all_answers,
    all_species,
    give_catches,
    progress,
    use_species,
)


def test_a_released_pokedex_answers_as_a_fresh_import_and_its_scores_agree(empty_url):
    load_fixture(empty_url, "0002")
    with closing(open_store(Settings(database_url=empty_url))) as store:
        with store.database.writing() as db:
            removed = "INSERT INTO catches VALUES (:server_id, :user_id, 'removed by an import')"
            db.execute(text(removed), MEMBER.ids)
            db.execute(text("UPDATE scores SET species_caught = 2"))
        schema.upgrade(store.database)
        schema.prepare(store)

        newcomer = replace(MANAGER, server_id=7)
        use_species(store, all_species(store, MEMBER), newcomer)
        give_catches(store, newcomer, "nidoranmale")
        assert all_answers(store, MEMBER) == all_answers(store, newcomer)
        assert progress(store, MEMBER) == (1, 31)


def test_a_downgrade_gives_back_the_totals_and_families_that_were_released(empty_url):
    def derived():
        rows = all_rows(empty_url)
        tables = ("pokemon", "continents", "habitats", "pokemon_types", "type_counts")
        return [rows[name] for name in (*tables, "search_keys")]

    load_fixture(empty_url, "0016")
    before = derived()
    assert alembic("upgrade", "head", url=empty_url).code == 0
    assert alembic("downgrade", "0016", url=empty_url).code == 0
    assert derived() == before


def test_an_upgrade_does_not_take_a_half_written_import_for_the_bundled_pokedex(empty_url):
    load_fixture(empty_url, "0016")
    ids = [row["id"] for row in all_rows(empty_url)["pokedexes"]]
    with closing(open_store(Settings(database_url=empty_url))) as store:
        with store.database.writing() as db:
            staged = "INSERT INTO pokedexes (id, digest, discard_at) VALUES (99, 'x', '2026-01-01')"
            db.execute(text(staged))
            db.execute(text("INSERT INTO continents VALUES (99, 1, 'Asia', 1, 8)"))
        schema.upgrade(store.database)
    assert [row["id"] for row in all_rows(empty_url)["pokedexes"]] == ids
