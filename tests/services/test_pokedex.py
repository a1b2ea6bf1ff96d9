from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import event

from kaijudex.admin import schema
from kaijudex.errors import Refusal
from kaijudex.formats.pokedex.reader import read_pokedex
from kaijudex.services import catching, monsters
from kaijudex.services.pokedex import imports, lookups
from kaijudex.storage.pokedex import cache
from kaijudex.storage.pokedex.cache import PokedexCache
from kaijudex.storage.store import Store
from tests.support.data import (
    ASIA_TYPES,
    ELSEWHERE,
    MANAGER,
    MEMBER,
    NOON,
    ONE_BUG,
    OWNERS_POKEDEX,
    all_rows,
)
from tests.support.scenes.imports import import_pokedex


def size(store, actor=MEMBER):
    return len(lookups.current(store, actor).records)


def test_every_server_has_the_bundled_pokedex_and_reading_stores_nothing(store, url):
    assert size(store) == size(store, ELSEWHERE) == 151
    assert all_rows(url)["servers"] == []


def test_an_import_is_one_servers_and_other_processes_see_it_at_once(store):
    with closing(Store(store.settings)) as other_process:
        assert size(other_process) == 151
        import_pokedex(store, MANAGER, OWNERS_POKEDEX)
        assert lookups.continent(other_process, MEMBER, "asia")[0].types == ASIA_TYPES
        assert size(other_process, ELSEWHERE) == 151

        exported = lookups.export(other_process, MEMBER)
        assert read_pokedex(exported).records == read_pokedex(OWNERS_POKEDEX).records

        imports.reset(store, MANAGER, imports.imported(store, MANAGER).id)
        assert size(other_process) == 151


def test_an_interrupted_import_leaves_the_old_pokedex_and_readers_never_see_a_mix(store, url):
    import_pokedex(store, MANAGER, OWNERS_POKEDEX)
    before, seen_midway = all_rows(url), []

    @event.listens_for(store.database._writer, "before_cursor_execute")
    def interrupt(connection, cursor, statement, *_):
        if statement.startswith("INSERT INTO habitats"):
            seen_midway.append(all_rows(url))
            raise RuntimeError("interrupted")

    with pytest.raises(RuntimeError, match="interrupted"):
        import_pokedex(store, MANAGER, ONE_BUG)
    assert seen_midway == [before] == [all_rows(url)]


def test_a_held_file_is_its_uploaders_for_fifteen_minutes(store):
    id = imports.hold_file(store, MANAGER, ONE_BUG)
    assert imports.held_file(store, MANAGER, id) == ONE_BUG
    for other in (
        replace(MANAGER, now=NOON + timedelta(minutes=15)),
        replace(MANAGER, user_id=1),
        replace(MANAGER, server_id=1),
    ):
        with pytest.raises(Refusal, match="expired"):
            imports.held_file(store, other, id)


def test_a_stale_reset_is_refused(store):
    import_pokedex(store, MANAGER, OWNERS_POKEDEX)
    asked_about = imports.imported(store, MANAGER).id
    import_pokedex(store, MANAGER, ONE_BUG)
    with pytest.raises(Refusal, match="has changed"):
        imports.reset(store, MANAGER, asked_about)


def test_a_corrected_bundled_file_reaches_everyone(store, tmp_path, monkeypatch):
    assert size(store) == 151
    (tmp_path / "pokedex.txt").write_bytes(ONE_BUG)
    monkeypatch.setattr(cache, "DATA", tmp_path)
    schema.prepare(store)
    assert size(store) == 1


def test_the_cache_is_bounded(store):
    managers = {f"p{server}": replace(MANAGER, server_id=server) for server in range(1, 5)}
    for name, manager in managers.items():
        import_pokedex(store, manager, f"{name},bug,Asia".encode())
    store.pokedexes = PokedexCache(max_rows=250)
    for name, manager in managers.items():
        assert list(lookups.current(store, manager).records) == [name]
    assert len(store.pokedexes) == 2


def test_count_and_route_take_names_as_people_type_them(store):
    import_pokedex(store, MANAGER, b'mr.mime,psychic,A,B\n"Zed, the Great",bug,B\nabra,psychic,C')
    assert lookups.count(store, MEMBER, ["Mr. Mime, zed, the great,", "abra"]) == {
        "psychic": 2,
        "bug": 1,
    }
    assert list(lookups.route(store, MEMBER, ["Mr Mime, Zed, the Great"]).stops) == ["B"]
    for names, message in (
        (" , ", "at least one"),
        ("abra," * 201, "limit of 200"),
        ("abar", "abra"),
    ):
        with pytest.raises(Refusal, match=message):
            lookups.route(store, MEMBER, [names])


def test_three_catches_a_utc_day_numbered_and_outliving_release_and_imports(store):
    import_pokedex(store, MANAGER, ONE_BUG)
    catches = [catching.catch(store, MEMBER, "asia") for _ in range(3)]
    assert [
        (c.monster.name, c.monster.is_active, c.is_new_species, c.catches_left) for c in catches
    ] == [
        ("weedle", True, True, 2),
        ("weedle 2", False, False, 1),
        ("weedle 3", False, False, 0),
    ]
    first = catches[0].monster
    assert (first.species, first.type, first.max_hp, first.attacks) == (
        "weedle",
        "bug",
        20,
        {"wait": 0},
    )
    with pytest.raises(Refusal, match="midnight UTC"):
        catching.catch(store, replace(MEMBER, now=NOON + timedelta(hours=11, minutes=59)), "Asia")
    catching.catch(store, replace(MEMBER, now=NOON + timedelta(hours=12)), "Asia")

    roster = monsters.list_all(store, MEMBER)
    import_pokedex(store, MANAGER, b"WEEDLE,fire,Europe")
    assert monsters.list_all(store, MEMBER) == roster
    for monster in roster:
        monsters.release(store, MEMBER, monster.id)
    assert lookups.world(store, MEMBER)[1].caught == {"WEEDLE"}


def test_any_resident_and_only_a_resident_can_be_caught(store):
    import_pokedex(store, MANAGER, b"a,bug,Asia\nb,bug,Asia,Europe\nc,bug,Europe")
    actors = [replace(MEMBER, user_id=n, seed=n) for n in range(1, 13)]
    assert {catching.catch(store, actor, "Asia").monster.species for actor in actors} == {"a", "b"}
