"""Sample files, people and short ways to set a scene."""

from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from kaijudex.actor import Actor
from kaijudex.formats.battle_record import run_and_record
from kaijudex.formats.pokedex.reader import read_pokedex
from kaijudex.services import battles
from kaijudex.services.invasion import defence
from kaijudex.services.pokedex import imports
from kaijudex.settings import Settings
from kaijudex.storage import connection
from kaijudex_db import snapshot

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests/fixtures"
BEATEN = (ROOT / "data/monsters1.txt").read_bytes()
LOST = (ROOT / "data/monsters2.txt").read_bytes()
OWNERS_POKEDEX = (FIXTURES / "pokemon-31.txt").read_bytes()
ONE_BUG = b"weedle,bug,Asia"
ASIA_TYPES = {"poison": 3, "fairy": 3, "grass": 2, "flying": 2, "ground": 2, "fire": 1}
STRONGEST = ["double_hit", "tornado", "fire_storm", "ice_storm"]

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)
# As large as Discord's ids, which do not fit a 32-bit column.
SERVER = 900_000_000_000_000_001
MEMBER = Actor(SERVER, 800_000_000_000_000_001, NOON)
FRIEND = Actor(SERVER, 800_000_000_000_000_002, NOON)
MANAGER = Actor(SERVER, 800_000_000_000_000_003, NOON, is_manager=True)
ELSEWHERE = Actor(SERVER + 1, MEMBER.user_id, NOON, is_manager=True)


def upload(store, actor, *names):
    return battles.store_upload(store, actor, run_and_record(list(names))[1])


def import_pokedex(store, actor, file):
    preview = imports.preview(store, actor, read_pokedex(file))
    imports.apply(store, actor, preview.reading.records, preview.replaces)


def send_next(store, actor, invasion_id, attacks=STRONGEST):
    """Send the member's first candidate, and return it as a defender."""
    panel = defence.panel(store, actor, invasion_id)
    candidate = panel.candidates[0]
    choice = (panel.sends_left, candidate.id, attacks, candidate.monster.attacks)
    panel = defence.send(store, actor, invasion_id, *choice)
    return panel.defenders[-1]


def strike_first(store, actor, invasion_id, defender, attack):
    target = defence.panel(store, actor, invasion_id).invasion.first_in_line
    return defence.strike(store, actor, invasion_id, defender.id, attack, target.position)


def all_rows(url):
    """Every table's rows, as dictionaries."""
    with (
        closing(connection.database_for(Settings(database_url=url))) as database,
        database.reading() as db,
    ):
        return {
            table.name: sorted((row._asdict() for row in snapshot.rows(db, table)), key=repr)
            for table in snapshot.tables(db)
        }
