import json
from base64 import b64decode

import pytest

from kaijudex.admin import upkeep
from kaijudex.errors import Refusal
from kaijudex.services import catching, history, imports, privacy
from kaijudex_db.models import Base
from tests.support.community import populate
from tests.support.data import ELSEWHERE, FRIEND, MANAGER, MEMBER, SERVER, all_rows
from tests.support.workbooks import ods

# A table must be in a member's export, or here with the reason why it is not.
NOT_A_MEMBERS = {
    "servers": "counters",
    "database_ids": "the database's",
    "receipts": "interaction ids, kept for an hour",
    "pokedexes": "the server's",
    "pokemon": "the server's",
    "continents": "the server's",
    "habitats": "the server's",
    "art_files": "the server's",
    "species_art": "the server's",
    "departed_art": "the server's",
    "kept_worlds": "the server's",
    "daily_states": "the server's",
    "stale_boards": "the server's",
    "sightings": "the server's",
    "invaders": "the server's",
    "battle_tallies": "derived from battle_files",
}

BUNDLED_POKEDEX = {
    "pokedexes",
    "pokemon",
    "continents",
    "habitats",
}


@pytest.fixture(autouse=True)
def _community(store):
    populate(store)


def test_the_export_covers_every_table_and_holds_only_this_servers_rows(store):
    export = json.loads(privacy.export(store, MEMBER))
    tables = {name: rows for name, rows in export.items() if isinstance(rows, list)}

    assert tables.keys() == Base.metadata.tables.keys() - NOT_A_MEMBERS.keys()
    assert {name for name, rows in tables.items() if not rows} == {"blocks"}
    assert {row.get("server_id", SERVER) for rows in tables.values() for row in rows} == {SERVER}
    assert {row.get("user_id") for rows in tables.values() for row in rows} == {
        None,
        MEMBER.user_id,
    }
    assert tables["battle_files"][0]["arrivals"] == "Gigan\nMégalon\nGodzilla\nMothra\n"


def test_a_held_import_is_exported_byte_for_byte(store):
    def exported(file):
        imports.hold_file(store, MANAGER, file)
        return json.loads(privacy.export(store, MANAGER))["import_previews"][-1]["file"]

    text = "flabébé,fairy,Asia\r\n"
    assert exported(text.encode()) == text
    for file in (ods([["pidgey", "flying", "Asia"]]), text.encode("cp1252"), text.encode("utf-16")):
        kind, data = exported(file).split(",")
        assert (kind, b64decode(data)) == ("data:application/octet-stream;base64", file)


def test_deleting_leaves_no_trace_but_todays_limits(store, url):
    elsewhere, friends = (json.loads(privacy.export(store, actor)) for actor in (ELSEWHERE, FRIEND))

    privacy.erase(store, MEMBER)

    traces = {
        table
        for table, rows in all_rows(url).items()
        for row in rows
        if row.get("server_id", SERVER) == SERVER
        and {MEMBER.user_id, "ゴジラ's 1"} & set(map(hashable, row.values()))
    }
    assert traces == {"allowance_uses"}
    assert catching.catch(store, MEMBER, "Asia").catches_left == 1
    assert json.loads(privacy.export(store, ELSEWHERE)) == elsewhere
    friends_now = json.loads(privacy.export(store, FRIEND))
    assert {t for t in friends if friends[t] != friends_now[t]} == {
        "fights",
        "challenges",
        "trades",
    }
    assert len(friends_now["fights"]) == 3
    stats = history.stats(store, FRIEND)
    assert (sum(stats.battles), sum(stats.invasions)) == (2, 1)


def hashable(value):
    return repr(value) if isinstance(value, dict) else value


def test_removing_servers_empties_every_table_of_theirs(store, url):
    assert [server.id for server in upkeep.list_servers(store)] == [SERVER, ELSEWHERE.server_id]
    elsewhere = privacy.export(store, ELSEWHERE)
    upkeep.remove_server(store, SERVER)
    assert privacy.export(store, ELSEWHERE) == elsewhere
    upkeep.remove_server(store, ELSEWHERE.server_id)

    left = {table: rows for table, rows in all_rows(url).items() if rows}
    assert left.keys() == {"database_ids", "receipts", *BUNDLED_POKEDEX}
    assert len(left["pokemon"]) == 151
    with pytest.raises(Refusal, match="Nothing is stored"):
        upkeep.remove_server(store, SERVER)
