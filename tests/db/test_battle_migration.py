"""What released battles and invasions become."""

from tests.db.test_migrations import execute, load_fixture
from tests.support.data import all_rows
from tests.support.programs import alembic, kaijudex


def charged(url):
    return {server["id"]: server["battle_bytes"] for server in all_rows(url)["servers"]}


def test_a_released_battle_frees_what_it_was_charged(empty_url):
    load_fixture(empty_url, "0002")
    before, file = charged(empty_url), all_rows(empty_url)["battle_files"][0]
    kaijudex("db", "upgrade", url=empty_url)
    assert charged(empty_url) == before
    server = file["server_id"]
    kaijudex("history", "list", "--server", server, url=empty_url)  # Ends an overdue invasion.
    held = charged(empty_url)[server]
    kaijudex("history", "delete", file["number"], "--server", server, url=empty_url)
    assert charged(empty_url)[server] == held - len(file["packed"])


def test_a_downgrade_charges_only_the_packed_arrivals(url):
    kaijudex("battle", "-", stdin=b"Gigan\nMothra", url=url)
    assert alembic("downgrade", "0005", url=url).code == 0
    assert charged(url) == {0: len(all_rows(url)["battle_files"][0]["packed"])}


def test_an_invasion_whose_entry_was_deleted_leaves_nothing_behind(empty_url):
    load_fixture(empty_url, "0002")
    execute(empty_url, "DELETE FROM battles WHERE kind = 'invasion'")
    before = all_rows(empty_url)["invasions"]
    still_open = {invasion["id"] for invasion in before if invasion["battle_number"] is None}
    assert 0 < len(still_open) < len(before)
    assert kaijudex("db", "upgrade", url=empty_url).code == 0
    rows = all_rows(empty_url)
    assert {invasion["id"] for invasion in rows["invasions"]} == still_open
    assert {defender["invasion_id"] for defender in rows["defenders"]} == still_open
