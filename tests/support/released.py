"""The databases and backups that releases left in mid-game, by tools/record_release.py."""

import sqlite3
from contextlib import asynccontextmanager, closing
from datetime import datetime, timedelta
from types import SimpleNamespace
from unittest import mock

import discord
import psycopg
from sqlalchemy import make_url

from kaijudex.rules.fights import Blow
from kaijudex.rules.monster import BASE_DAMAGE
from kaijudex.rules.species import capitalised
from kaijudex_db.models import Base
from tests.support.club import Person, open_club
from tests.support.data import FIXTURES

STOPPED_AT = {
    "a4c9a8d": "2026-01-06T00:01:00+00:00",
    "21dea98": "2026-01-04T00:02:01+00:00",
    "f4087b2": "2026-01-04T00:02:00+00:00",
    "1.3.0": "2026-01-04T00:02:00+00:00",
}
# simcord numbers things in the order of their making, which was the same for every release.
_SERVERS = (1456074695639040000, 1456074695639040008)
_AFTER_THE_SERVER = {"channel": 3, "member": 5, "friend": 6, "manager": 7}


class Recording:
    """What one release stored on one engine."""

    def __init__(self, release, engine):
        self._folder = FIXTURES / "released" / f"{release}-{engine}"
        self.exists = self._folder.exists()
        self.backup = self._folder / "database.kjbackup"

    def load_into(self, url):
        """Put the database at the URL, without migrating it."""
        statements = (self._folder / "database.sql").read_text(encoding="utf-8")
        if url.startswith("sqlite"):
            with closing(sqlite3.connect(make_url(url).database)) as db:
                db.executescript(statements)
        else:
            with psycopg.connect(url) as db:
                db.execute(statements)


@asynccontextmanager
async def reopened(release, url):
    """This version's bot, a minute later. Gives the first server, with the second as `isles`."""
    soon_after = datetime.fromisoformat(STOPPED_AT[release]) + timedelta(minutes=1)
    async with open_club(url, at=soon_after) as club:
        main, isles = (_reopen_server(club.env, id) for id in _SERVERS)
        await club.env.settle()
        yield SimpleNamespace(**vars(main), isles=isles)


def _reopen_server(env, id):
    def with_id(name, create):
        its_id = id + _AFTER_THE_SERVER[name]
        with mock.patch.object(env.backend, "snowflake", return_value=its_id):
            return create(name)

    guild = env.create_guild("Released", id=id)
    channel = with_id("channel", guild.create_text_channel)
    role = guild.create_role("Manager", permissions=discord.Permissions(manage_guild=True))
    people = {
        name: Person(env, guild.add_member(with_id(name, env.create_user), roles=roles), channel)
        for name, roles in (("member", []), ("friend", []), ("manager", [role]))
    }
    return SimpleNamespace(id=id, **people)


def assert_nothing_lost(before, after):
    """Every row is kept, with the changes that the migrations mean to make."""
    assert before["monsters"]
    for table, rows in before.items():
        if table in ("pokemon_types", "type_counts", "search_keys"):
            continue  # They held only what follows from the other tables.
        if table == "import_previews":  # Those from before 1.2 expire.
            rows = [row for row in rows if "top_rows" in (row.get("draft") or "")]
        if table == "monsters":
            rows = [row | _types_of_its_species(row, after) for row in rows]
        found = after[table]
        if table == "allowance_uses":  # Those rewarded in an open daily invasion gain one.
            ids = {row["id"] for row in rows}
            found = [row for row in found if row["id"] in ids or row["kind"] != "invasion"]
        if rows := [_as_migrated(table, row) for row in rows]:
            kept = ({column: row[column] for column in rows[0]} for row in found)
            assert sorted(kept, key=repr) == sorted(rows, key=repr), table


def _types_of_its_species(monster, rows):
    ids = {row["server_id"]: row["id"] for row in rows["pokedexes"]}
    its = (ids.get(monster["server_id"], ids.get(None)), monster.get("species_identity"))
    listed = (row for row in rows["pokemon"] if (row["pokedex_id"], row["identity"]) == its)
    return {key: row[key] for row in listed for key in ("type", "second_type") if key in monster}


def _as_migrated(table, row):
    if table in ("invasions", "defenders"):
        renamed = {"is_unpaid": "is_practice", "is_paid": "is_rewarded", "edge_bonus": "stars"}
        row = {renamed.get(key, key): row[key] for key in row if key != "is_at_home"}
    if table == "attacks":
        return row | {"damage": BASE_DAMAGE[row["name"]]}
    if table in ("challenges", "trades", "pokedexes", "pokemon", "continents", "habitats"):
        return {key: row[key] for key in row if key in Base.metadata.tables[table].columns}
    if table == "invasions" and row.get("goal", 0) is None:  # It ended before there were waves.
        return {key: row[key] for key in row.keys() - {"goal", "record"}}
    if table == "allowance_uses":
        kind = row["kind"].replace("result", "rewarded_fight").replace("ping ", "challenge_ping:")
        return row | {"kind": kind.partition(":2026-")[0]}
    if table == "fights" and "version" not in row["bout"]:
        sides = [{"hp": hp, "level": None} for hp in row["bout"]["hp"]]
        blows = [Blow(*blow)._asdict() for blow in row["bout"]["blows"]]
        names = {key: capitalised(row[key]) for key in ("challenger_monster", "opponent_monster")}
        return row | names | {"bout": {"version": 2, "sides": sides, "blows": blows}}
    return row
