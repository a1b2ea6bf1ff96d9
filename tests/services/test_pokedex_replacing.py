from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from sqlalchemy import event

from kaijudex.admin import upkeep
from kaijudex.errors import OutOfDate
from kaijudex.rules.species import Rarity, Species
from kaijudex.services import leaderboard
from kaijudex.services.pokedex import lookups, replacing, whole_lists
from kaijudex.storage.pokedex import staging
from kaijudex.storage.pokedex.rows import PARTS
from kaijudex.storage.store import Store
from tests.support.data import ELSEWHERE, MANAGER, MEMBER, NOON, SERVER, all_rows
from tests.support.programs import interrupted
from tests.support.scenes.pokedex import edit, give_catches, names_in_use, use_species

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


@pytest.fixture
def _small_batches(monkeypatch):
    monkeypatch.setattr(staging, "BATCH_SECONDS", 0)
    monkeypatch.setattr(staging, "PAUSE_SECONDS", 0)


def pokedex_rows(url):
    rows = all_rows(url)
    return {name: rows[name] for name in ("pokedexes", *(part.__tablename__ for part in PARTS))}


def reset(store):
    replacing.reset(store, MANAGER, replacing.own_pokedex(store, MANAGER)[1])


def between_batches(store, monkeypatch, work):
    """Do the work each time that a transaction of the store's has ended."""
    writing = store.writing_unlocked

    def after_work():
        work()
        return writing()

    monkeypatch.setattr(store, "writing_unlocked", after_work)


def test_an_import_is_whole_and_one_servers_and_other_processes_see_it_at_once(store, url):
    before = pokedex_rows(url)
    with closing(Store(store.settings)) as other_process:
        assert lookups.continent(other_process, MEMBER, "asia").continent.total == 50
        use_species(store, WHOLE)
        assert whole_lists.all_species(other_process, MEMBER) == WHOLE
        assert lookups.continent(other_process, MEMBER, "asia").types == {"Fire": 2, "Flying": 1}
        assert len(names_in_use(other_process, ELSEWHERE)) == 151
        reset(store)
        assert len(names_in_use(other_process)) == 151
    assert pokedex_rows(url) == before


@pytest.mark.usefixtures("_small_batches")
def test_between_batches_others_write_and_readers_see_one_whole_pokedex(store, monkeypatch):
    use_species(store, MANY[:200])
    sizes = []
    with closing(Store(store.settings)) as other_process:

        def look_and_write():
            sizes.append(len(names_in_use(other_process)))
            give_catches(other_process, ELSEWHERE, "mew")

        between_batches(store, monkeypatch, look_and_write)
        use_species(store, MANY)
    assert set(sizes) == {200, 300}
    assert sizes.count(200) > 8, "the new one was written in batches"
    assert sizes.count(300) > 4, "the old one was deleted in batches"


@pytest.mark.usefixtures("_small_batches")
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


@pytest.mark.parametrize(
    ("url", "cleared_by"),
    [("sqlite", "the sweep"), ("postgres", "the next import")],
    indirect=["url"],
)
def test_a_killed_import_leaves_the_old_pokedex_and_no_litter(store, url, tmp_path, cleared_by):
    use_species(store, WHOLE)
    before = pokedex_rows(url)
    (tmp_path / "new.csv").write_text("".join(f"p{n},bug,Asia\n" for n in range(300)))
    command = ("pokedex", "import", "new.csv", "--yes", "--server", SERVER)
    assert interrupted("kill", "INSERT INTO habitats", *command, url=url).code in (-9, 9)
    assert whole_lists.all_species(store, MEMBER) == WHOLE
    assert len(names_in_use(store, ELSEWHERE)) == 151

    upkeep.sweep(store, datetime.now(UTC))
    assert len(pokedex_rows(url)["pokemon"]) == 151 + 3 + 300, "it might still be running"
    if cleared_by == "the sweep":
        upkeep.sweep(store, datetime.now(UTC) + staging.LEASE)
        assert pokedex_rows(url) == before
    else:
        use_species(store, WHOLE)
        assert list(map(len, pokedex_rows(url).values())) == list(map(len, before.values()))


@pytest.mark.usefixtures("_small_batches")
def test_an_import_that_was_swept_while_it_stalled_is_not_switched_to(store, url, monkeypatch):
    before, batches = pokedex_rows(url), iter(range(1000))
    with closing(Store(store.settings)) as sweeper:
        late = NOON + 10 * staging.LEASE
        between_batches(
            store, monkeypatch, lambda: next(batches) == 5 and staging.sweep(sweeper, late)
        )
        with pytest.raises(OutOfDate):
            use_species(store, MANY)
    assert pokedex_rows(url) == before


@pytest.mark.usefixtures("_small_batches")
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
        _, version = replacing.difference(store, MANAGER, MANY)
        change()
        with pytest.raises(OutOfDate):
            replacing.replace(store, MANAGER, MANY, version)
        with pytest.raises(OutOfDate):
            replacing.reset(store, MANAGER, version)


def test_the_leaderboard_follows_the_pokedex_and_nobody_scores_a_species_twice(store):
    def score(actor=MEMBER):
        return leaderboard.rank(store, actor).standings[0].totals[1]

    give_catches(store, MEMBER, "mew", "weedle")
    give_catches(store, ELSEWHERE, "mew", "weedle")
    use_species(store, [replace(WHOLE[1], name="WEEDLE")])
    assert score() == lookups.continent(store, MEMBER, "Asia").caught_here == 1
    assert score(ELSEWHERE) == 2
    reset(store)
    assert give_catches(store, MEMBER, "mew") == [False]
    assert score() == 2
