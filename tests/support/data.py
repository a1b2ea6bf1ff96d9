"""Sample files and people."""

from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from kaijudex.actor import Actor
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
TROLL = Actor(SERVER, 800_000_000_000_000_004, NOON)
ELSEWHERE = Actor(SERVER + 1, MEMBER.user_id, NOON, is_manager=True)

_LAYOUT_QUERIES = {
    "sqlite": "SELECT sql FROM sqlite_master",
    "postgresql": """
        SELECT relname, attname, atttypid FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
        WHERE relnamespace = current_schema()::regnamespace AND attnum > 0 ORDER BY 1, 2
    """,
}
_tables_by_layout = {}


def _tables(db):
    """Reflection takes far longer than reading the rows, so each layout is reflected once."""
    layout = (db.dialect.name, *db.exec_driver_sql(_LAYOUT_QUERIES[db.dialect.name]))
    if layout not in _tables_by_layout:
        _tables_by_layout[layout] = snapshot.tables(db)
    return _tables_by_layout[layout]


def all_rows(url):
    """Every table's rows, as dictionaries."""
    with (
        closing(connection.database_for(Settings(database_url=url))) as database,
        database.reading() as db,
    ):
        return {
            table.name: sorted((row._asdict() for row in snapshot.rows(db, table)), key=repr)
            for table in _tables(db)
        }


LOCALES = {"en-US": "en", "es-419": "es", "pt-BR": "pt-BR", "fr": "fr", "ja": "ja"}
"""Discord's name for each language that must be complete, and ours."""
