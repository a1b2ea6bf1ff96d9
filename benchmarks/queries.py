"""Service calls against hand-written SQL, and against themselves in a far larger database."""

import sqlite3
import sys
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from itertools import count, cycle

import psycopg
from sqlalchemy import insert

from benchmarks.measuring import Row, opened, side_by_side
from kaijudex.rules.monster import BASE_DAMAGE
from kaijudex.services import history, leaderboard, monsters, pokedex
from kaijudex_db import models
from tests.support.data import MEMBER, NOON, STRONGEST
from tests.support.postgres import Cluster, find_programs, new_database

# With three strong attacks known, each of these in turn displaces the other.
WEAK_ATTACKS = ("slash", "earthquake")
LISTING = """
    SELECT p.name, p.type, count(*) OVER (PARTITION BY p.type)
    FROM continents c
    JOIN habitats h ON h.pokedex_id = c.pokedex_id AND h.continent_number = c.number
    JOIN pokemon p ON p.pokedex_id = h.pokedex_id AND p.number = h.pokemon_number
    WHERE c.pokedex_id = 1 AND c.name = ? ORDER BY p.number
"""


def fill(store, servers):
    """Each server gets 100 battles, and ten members with a monster and a score."""
    battle = {"fought_at": NOON, "arrivals": 6, "defeated": 3}
    monster = {
        "name": "Rex",
        "name_identity": "rex",
        "type": "Normal",
        "max_hp": 20,
        "is_active": True,
    }
    for first in range(1, servers + 1, 500):
        ids = range(first, min(first + 500, servers + 1))
        members = [{"server_id": id, "user_id": n, "exp": n} for n in range(1, 11) for id in ids]
        battles = [
            {"server_id": id, "number": n, "user_id": 1 + n % 10}
            for n in range(1, 101)
            for id in ids
        ]
        with store.database.writing() as db:
            db.execute(insert(models.Server), [{"id": id} for id in ids])
            db.execute(insert(models.Battle), [row | battle for row in battles])
            db.execute(insert(models.Monster), [row | monster for row in members])
            db.execute(insert(models.Score).values(species_caught=1, invaders_felled=1), members)


class Raw:
    """The bare driver, as durable as the services."""

    def __init__(self, store, url):
        self.is_sqlite = store.database.file is not None
        if self.is_sqlite:
            self.db = sqlite3.connect(store.database.file, isolation_level=None)
            self.db.executescript("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")
        else:
            self.db = psycopg.connect(url, autocommit=True)
        self.close = self.db.close

    def run(self, statement, *values):
        return self.db.execute(
            statement if self.is_sqlite else statement.replace("?", "%s"), values
        )

    def learn(self, actor, attack):
        self.run("BEGIN IMMEDIATE" if self.is_sqlite else "BEGIN")
        self.run("INSERT INTO receipts VALUES (?, '2026-03-01 13:00:00')", actor.interaction_id)
        find = "SELECT id FROM monsters WHERE server_id = ? AND user_id = ? AND is_active"
        lock = "" if self.is_sqlite else " FOR UPDATE"
        (id,) = self.run(find + lock, actor.server_id, actor.user_id).fetchone()
        known = self.run(
            "SELECT damage, name, slot FROM attacks WHERE monster_id = ?", id
        ).fetchall()
        change = "UPDATE attacks SET name = ?, damage = ? WHERE monster_id = ? AND slot = ?"
        self.run(change, attack, BASE_DAMAGE[attack], id, min(known)[2])
        self.run("COMMIT")


def against_raw_sql(kind, url, most):
    with opened(url) as store, closing(Raw(store, url)) as raw:
        for attack in [*STRONGEST[:3], WEAK_ATTACKS[1]]:
            monsters.learn(store, MEMBER, attack)
        lessons = zip((replace(MEMBER, interaction_id=id) for id in count()), cycle(WEAK_ATTACKS))
        timing = side_by_side(
            lambda: monsters.learn(store, *next(lessons)),
            lambda: raw.learn(*next(lessons)),
            calls=300,
        )
        yield Row(f"`learn` on {kind}", "Hand-written SQL", *timing, at_most=most)

        def listing():
            return pokedex.find_continent(pokedex.collection(store, MEMBER).world, "Asia").by_type

        assert len(raw.run(LISTING, "Asia").fetchall()) == len(listing())
        timing = side_by_side(
            listing,
            lambda: raw.run(LISTING, "Asia").fetchall(),
            calls=500,
        )
        yield Row(f"A continent's listing on {kind}", "One raw query", *timing, at_most=3)


def as_it_grows(kind, large_url, small_url):
    with opened(large_url) as large, opened(small_url) as small:
        asking = []
        for store, servers in ((large, 10_000), (small, 10)):
            fill(store, servers)
            with store.database.writing() as db:
                db.exec_driver_sql("ANALYZE")
            actors = cycle(
                [replace(MEMBER, server_id=1 + n * 7919 % servers) for n in range(servers)]
            )
            asking.append((store, actors))
        for name, service in (
            ("A history page", history.page),
            ("The leaderboard", leaderboard.rank),
        ):
            calls = (lambda s=s, a=a, service=service: service(s, next(a)) for s, a in asking)
            work = f"{name} among 1,000,000 battles on {kind}"
            yield Row(work, "Among 1,000", *side_by_side(*calls, calls=200), at_most=2)


def among_spars(kind, url):
    """Discord's list leaves spars out. Each server's ten challenges are its oldest fights."""
    names = ("challenger_monster", "challenger_type", "opponent_monster", "opponent_type")
    bout = {"sides": [{"hp": 1, "level": 1}] * 2, "blows": []}
    fight = dict.fromkeys(names, "Normal") | {"fought_at": NOON, "bout": bout}
    actors = {spars: replace(MEMBER, server_id=spars) for spars in (500_000, 1000)}
    with opened(url) as store:
        with store.database.writing() as db:
            for spars, actor in actors.items():
                db.execute(insert(models.Server).values(id=actor.server_id))
                rows = [
                    {"number": n, "is_spar": n > 10, "challenger_id": n % 500}
                    for n in range(1, spars + 11)
                ]
                db.execute(insert(models.Fight).values(server_id=actor.server_id, **fight), rows)
            if kind == "PostgreSQL":  # Its autovacuum would, and nothing does for SQLite.
                db.exec_driver_sql("ANALYZE")
        calls = (partial(history.page, store, one, with_spars=False) for one in actors.values())
        work = f"A history page past 500,000 spars on {kind}"
        yield Row(work, "Past 1,000", *side_by_side(*calls, calls=200), at_most=2)


def measure(folder):
    one, large, small = (f"sqlite:///{folder}/{name}.sqlite3" for name in ("one", "large", "small"))
    yield from against_raw_sql("SQLite", one, most=4)
    yield from as_it_grows("SQLite", large, small)
    yield from among_spars("SQLite", one)
    if not find_programs():
        print("PostgreSQL is not installed, so its rows are left out.", file=sys.stderr)
        return
    with Cluster(durable=True) as cluster, ExitStack() as stack:
        large, small = (stack.enter_context(new_database(cluster.url)) for _ in range(2))
        yield from against_raw_sql("PostgreSQL", cluster.url, most=2.5)
        yield from as_it_grows("PostgreSQL", large, small)
        yield from among_spars("PostgreSQL", cluster.url)
