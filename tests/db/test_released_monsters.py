from contextlib import closing

from kaijudex.admin import schema
from kaijudex.services import monsters, open_store
from kaijudex.settings import Settings
from tests.db.test_migrations import execute, load_fixture
from tests.support.data import ELSEWHERE, MEMBER, all_rows
from tests.support.programs import alembic, kaijudex


def test_released_monsters_of_bundled_species_gain_second_types_and_shown_names(empty_url):
    load_fixture(empty_url, "0002")
    # The fixture's first server has its own Pokédex, in which this one has a single type.
    weedle = "species = 'weedle', type = 'bug', name = 'weedle 2', name_identity = 'weedle 2'"
    execute(empty_url, f"UPDATE monsters SET {weedle} WHERE id = 2")
    assert kaijudex("db", "upgrade", url=empty_url).code == 0

    with closing(open_store(Settings(database_url=empty_url))) as store:
        schema.prepare(store)
        bundled = monsters.show(store, ELSEWHERE, "poliwrath")
        imported = monsters.show(store, MEMBER, "weedle 2")

    assert (bundled.shown_name, bundled.types) == ("Poliwrath", ("water", "fighting"))
    assert (bundled.look.family, bundled.look.stage) == ("poliwag", 2)
    assert (imported.shown_name, imported.types) == ("Weedle 2", ("bug",))


def test_an_offer_that_a_change_had_ended_is_not_revived(empty_sqlite_url):
    load_fixture(empty_sqlite_url, "0016")
    execute(empty_sqlite_url, "UPDATE monsters SET name = 'Zed'")
    assert kaijudex("db", "upgrade", url=empty_sqlite_url).code == 0
    assert all_rows(empty_sqlite_url)["trades"] == []


def test_offers_challenges_and_limits_survive_a_downgrade(empty_url):
    load_fixture(empty_url, "0016")
    before = all_rows(empty_url)
    assert alembic("upgrade", "head", url=empty_url).code == 0
    assert alembic("downgrade", "0016", url=empty_url).code == 0
    after = all_rows(empty_url)

    def played(rows):
        copies = [[row[key] for key in ("id", "type", "attacks")] for row in rows["challenges"]]
        return sorted(copies), [row["terms"] for row in rows["trades"]], rows["allowance_uses"]

    assert played(after) == played(before)
