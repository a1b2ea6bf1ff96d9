import asyncio
import threading
from contextlib import closing
from dataclasses import replace
from itertools import count

import pytest
from cachetools import LRUCache
from sqlalchemy import event, select

from kaijudex.admin import upkeep
from kaijudex.discord_ui.framework.workers import Workers
from kaijudex.errors import OutOfDate
from kaijudex.rules.species import Rarity, Species
from kaijudex.rules.world import World
from kaijudex.services import catching, imports, leaderboard, monsters, open_store, worlds
from kaijudex.storage import pokedex
from kaijudex.storage.store import session_on
from kaijudex_db import models
from tests.support.data import ELSEWHERE, MANAGER, MEMBER, SERVER, all_rows
from tests.support.programs import interrupted
from tests.support.scenes.monsters import give
from tests.support.scenes.pokedex import (
    all_species,
    edit,
    give_catches,
    names_in_use,
    progress,
    remove,
    reset,
    use_species,
)

WHOLE = [
    Species(
        "Ember",
        "Fire",
        ("Peru", "Asia"),
        second_type="Flying",
        shown_as="Ember!",
        rarity=Rarity.RARE,
        description="Hot",
        picture="https://a.example/ember.png",
        evolves_into=("Zed, II", "Ash"),
    ),
    Species("Ash", "Flying", ("Asia",)),
    Species("Zed, II", "Fire", ("Asia", "Peru")),
]
MANY = [Species(f"p{n}", "bug", ("Asia", "Peru")) for n in range(300)]


def pokedex_rows(url):
    rows = all_rows(url)
    return {name: rows[name] for name in ("pokedexes", "pokemon", "continents", "habitats")}


def test_an_import_is_whole_and_one_servers_and_other_processes_see_it_at_once(store, url):
    before = pokedex_rows(url)
    with closing(open_store(store.settings)) as other_process:
        assert len(worlds.current(other_process, MEMBER).continents["Asia"]) == 50
        use_species(store, WHOLE)
        assert all_species(other_process, MEMBER) == WHOLE
        asia = worlds.current(other_process, MEMBER).continents["Asia"]
        assert asia.types == {"Fire": 2, "Flying": 1}
        assert len(names_in_use(other_process, ELSEWHERE)) == 151
        reset(store)
        assert len(names_in_use(other_process)) == 151
    assert pokedex_rows(url) == before


def test_an_interrupted_import_clears_up_after_itself(store, url):
    use_species(store, WHOLE)
    before = all_rows(url)

    @event.listens_for(store.database._writer, "before_cursor_execute")
    def interrupt(connection, cursor, statement, *_):
        if statement.startswith("INSERT INTO habitats"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        use_species(store, MANY)
    assert all_rows(url) == before


def test_a_kill_at_any_statement_leaves_the_old_world_or_the_new(store, url, tmp_path):
    def state():
        world = worlds.current(store, MEMBER)
        types = monsters.list_all(store, MEMBER)[0].types
        return list(world.all_species), progress(store), types

    use_species(store, WHOLE)
    give(store, MEMBER, "Ash")
    (tmp_path / "new.csv").write_text("Ash,Ice,Moon\nSoot,Ice,Asia\n")
    for command in (
        ("import", "new.csv", "--yes"),
        ("edit", "Ash", "--set", "name=mew"),
        ("import", "new.csv", "--add", "--rename", "mew=Ash", "--yes"),
        ("reset", "--yes"),
        ("undo", "--yes"),
    ):
        old, rows = state(), all_rows(url)
        for statement in count(1):
            run = interrupted("kill", statement, "pokedex", *command, "--server", SERVER, url=url)
            if run.code == 0:
                break
            assert run.code in (-9, 9)
            assert (state(), all_rows(url)) == (old, rows)
        assert statement > 3
        assert state() != old


def test_a_change_writes_only_the_rows_that_differ(store):
    use_species(store, MANY)
    inserted = []

    @event.listens_for(store.database._writer, "after_cursor_execute")
    def note(connection, cursor, statement, *_):
        if statement.startswith("INSERT INTO pokemon"):
            inserted.append(cursor.rowcount)

    remove(store, "p0")
    edit(store, "p7", name="Seven")
    use_species(store, species := [*all_species(store), WHOLE[1]])
    assert inserted == [1, 1]
    assert all_species(store) == species
    use_species(store, species[::-1])
    assert all_species(store) == species[::-1]


def test_worlds_are_kept_in_memory_up_to_a_limit(store, monkeypatch):
    use_species(store, MANY)
    use_species(store, MANY, replace(ELSEWHERE, is_manager=True))
    room = pokedex._bytes_of(worlds.current(store, MEMBER)) * 3 // 2
    monkeypatch.setattr(pokedex, "_WORLDS", LRUCache(room, pokedex._bytes_of))
    first = worlds.current(store, MEMBER)
    assert worlds.current(store, MEMBER) is first
    worlds.current(store, ELSEWHERE)
    assert worlds.current(store, MEMBER) is not first


async def test_loading_a_large_world_holds_up_no_other_servers_write(store, monkeypatch):
    monkeypatch.setattr(pokedex, "MAX_HABITATS_IN_A_HURRY", 500)
    use_species(store, MANY)
    is_loading, may_load = threading.Event(), threading.Event()

    def load(server_id):
        is_loading.set()
        may_load.wait(30)
        worlds.load(store, server_id)

    with closing(Workers(load, is_sqlite=True)) as workers:
        member = replace(MEMBER, interaction_id=1)
        waiting = asyncio.create_task(workers.writes.run(catching.catch, store, member))
        assert await asyncio.to_thread(is_loading.wait, 30)
        await workers.writes.run(catching.catch, store, ELSEWHERE)
        assert not waiting.done()
        may_load.set()
        assert (await waiting).species in MANY
    assert len(monsters.list_all(store, MEMBER)) == 1


def test_the_bot_sees_what_a_session_changes_through_the_models(store, url):
    use_species(store, WHOLE)
    assert list(worlds.current(store, MEMBER).continents) == ["Peru", "Asia"]
    with store.writing_locked(SERVER) as db, session_on(db) as session:
        own = session.scalars(select(models.Pokedex).filter_by(server_id=SERVER)).one()
        peru, asia = own.continents
        ember, ash, zed = own.pokemon
        assert (peru.pokemon, zed.continents) == ([ember, zed], [asia, peru])
        soot = models.Pokemon(number=9, name="Soot", identity="soot", type="Fire", pokedex=own)
        session.add(soot)
        peru.pokemon.append(soot)
        ash.continents.append(peru)
        session.delete(ember)
        session.delete(asia)
    homes = {one.name: one.continents for one in all_species(store)}
    assert homes == dict.fromkeys(["Ash", "Zed, II", "Soot"], ("Peru",))


def test_removing_a_server_removes_its_pokedex(store, url):
    before = pokedex_rows(url)
    use_species(store, MANY)
    upkeep.remove_server(store, SERVER)
    assert pokedex_rows(url) == before


def test_any_change_outdates_a_preview_and_a_reset(store):
    for change in (
        lambda: edit(store, "mew", rarity="common"),
        lambda: edit(store, "mew", rarity="rare"),
        lambda: use_species(store, WHOLE),
    ):
        version = worlds.current(store, MANAGER).version
        change()
        with pytest.raises(OutOfDate):
            imports.apply(store, MANAGER, World(MANY), version, None)
        with pytest.raises(OutOfDate):
            imports.reset(store, MANAGER, version)


def test_the_leaderboard_follows_the_pokedex_and_nobody_scores_a_species_twice(store):
    def score(actor=MEMBER):
        return leaderboard.rank(store, actor).standings[0].totals[1]

    give_catches(store, MEMBER, "mew", "weedle")
    give_catches(store, ELSEWHERE, "mew", "weedle")
    use_species(store, [replace(WHOLE[1], name="WEEDLE")])
    assert score() == progress(store)[0] == 1
    assert score(ELSEWHERE) == 2
    reset(store)
    assert give_catches(store, MEMBER, "mew") == [False]
    assert score() == 2
