"""Nothing that members or artists made is lost by a change of the world."""

import io
from contextlib import closing, suppress
from dataclasses import replace
from datetime import timedelta
from random import Random

import pytest
from sqlalchemy import select

from kaijudex.admin import upkeep
from kaijudex.errors import OutOfDate, Refusal
from kaijudex.formats.picture_file import Art, Upload
from kaijudex.formats.pokedex.choices import Choices, Draft
from kaijudex.formats.pokedex.reader import read_pokedex
from kaijudex.formats.world_zip import open_zip
from kaijudex.rules.names import identity
from kaijudex.rules.renames import likely_renames
from kaijudex.rules.species import Species
from kaijudex.rules.world import World
from kaijudex.services import editing, imports, monsters, open_store, pokedex, trades, worlds
from kaijudex.services.invasion import start_and_end
from kaijudex.storage import art as stored_art
from kaijudex.storage.invasion import open_ids, require
from kaijudex_db.models import ArtFile, Catch, Invader
from tests.support.data import FRIEND, MANAGER, MEMBER, NOON, SERVER, all_rows
from tests.support.programs import kaijudex
from tests.support.scenes.invasions import strike_once
from tests.support.scenes.monsters import give, offer
from tests.support.scenes.pokedex import edit, give_catches, names_in_use, progress, remove, reset
from tests.support.zips import picture

HEADER = "name,type,place,invader\n"
ISLES = "Wiklet,Zorp,Rock,yes\nSnuffer,Blick,Fog,yes\nmew,ice,Fog,\n"
OF_THE_MEMBER = {(MEMBER.user_id, key) for key in ("wiklet", "snuffer", "mew")}
WRONG = "Invoice,Paper,Desk,\n"


def proposal(store, rows, actor=MANAGER, header=HEADER, **choices):
    return imports.preview(
        store, actor, read_pokedex((header + rows).encode()), None, Choices(**choices)
    )


def bring(store, rows, actor=MANAGER, **choices):
    found = proposal(store, rows, actor, **choices)
    imports.apply(store, actor, found.world, found.replaces, None, found.renames)
    return found


def take_back(store, actor=MANAGER):
    change, kept_id = imports.preview_undo(store, actor)
    imports.undo(store, actor, kept_id, change.replaces)
    return change


def draw(store, name, content=None):
    with worlds.changing(store, MANAGER) as (db, old):
        file = Art("a.png", content or name.encode(), b"", False)
        [key] = stored_art.add(db, SERVER, [file], None)
        worlds.replace(
            db, MANAGER, old, worlds.revised(old, old.all_species, art={identity(name): key})
        )


def state(store):
    """The species, what their types play as, and their pictures."""
    world = worlds.current(store, MANAGER)
    with store.reading(MANAGER) as db:
        files = dict(db.execute(select(ArtFile.key, ArtFile.picture)).all())
    pictures = {whose: files[key] for whose, key in world.art.items()}
    return list(world.all_species), dict(world.plays_as), pictures


def catches(store):
    with store.reading(MANAGER) as db:
        return set(map(tuple, db.execute(select(Catch.user_id, Catch.species_identity))))


def owned(store):
    return {one.id: one for actor in (MEMBER, FRIEND) for one in monsters.list_all(store, actor)}


def invaders(store):
    with store.reading(MANAGER) as db:
        line = select(Invader.name).where(Invader.invasion_id.in_(open_ids(db, SERVER)))
        return db.scalars(line.order_by(Invader.position)).all()


@pytest.fixture
def isles(store):
    bring(store, ISLES)
    for name in ("Wiklet", "Snuffer", "mew"):
        draw(store, name)
        give(store, MEMBER, name)
    give_catches(store, FRIEND, "Wiklet")
    return state(store)


class Months:
    """Random changes. Each returns the renames that it made."""

    NAMES = ("mew", "MEW", "abra", "Ash", "Bo", "Cid", "Dot", "Eel")

    def __init__(self, store, rng):
        self.store, self.rng, self.day = store, rng, 0
        self.kept = None

    def rows(self, names):
        pick = self.rng.choice
        types = ("fire", "Zorp", "Blick", "Quux/ice")
        return "".join(f"{n},{pick(types)},{pick('XY')},{pick(['yes', ''])}\n" for n in names)

    def some_names(self):
        return list({identity(n): n for n in self.rng.sample(self.NAMES, 4)}.values())

    def present(self):
        return [name for name in names_in_use(self.store) if name in self.NAMES]

    def imports(self):
        return bring(self.store, self.rows(self.some_names())).renames

    def renames(self, adds=False):
        names = self.some_names()
        wanted = dict(zip(self.present(), names, strict=False))
        wanted = {old: new for old, new in wanted.items() if self.rng.random() < 0.8}
        before = len(names_in_use(self.store))
        found = bring(self.store, self.rows(names), renames=wanted, adds=adds)
        assert not adds or len(found.world) >= before
        return found.renames

    def adds(self):
        return self.renames(adds=True)

    def swaps(self):
        names = self.present()
        wanted = dict(zip(names, names[1:] + names[:1], strict=True))
        assert bring(self.store, self.rows(names), renames=wanted).renames == wanted
        return wanted

    def removes(self):
        remove(self.store, self.rng.choice(self.present() or ["weedle"]))
        return {}

    def resets(self):
        with self.store.reading(MANAGER) as db:
            back = worlds.back_to_bundled(db, SERVER)
        reset(self.store)
        return back

    def undoes(self):
        renames = take_back(self.store).renames
        assert state(self.store) == self.kept
        return renames

    def round_trips(self):
        before = state(self.store)
        archive = open_zip(io.BytesIO(pokedex.export_with_art(self.store, MANAGER)), 60, Choices())
        id = imports.hold_zip(self.store, MANAGER, archive, Draft())
        while archive.done < archive.total:
            imports.hold_more(self.store, MANAGER, archive, id)
        found = imports.preview(self.store, MANAGER, read_pokedex(*archive.sheets.values()), id)
        imports.apply(self.store, MANAGER, found.world, found.replaces, id)
        after = state(self.store)
        assert after[:2] == before[:2]
        assert after[2].keys() == before[2].keys() | set(map(identity, found.pictures_back))
        return {}

    def edits(self):
        old, new = self.rng.choice(self.present() or ["weedle"]), self.rng.choice(self.NAMES)
        edit(self.store, old, name=new, type=self.rng.choice(["bug", "Zorp"]))
        return {old: new}

    def members_play(self):
        self.day += 1
        pair = [replace(one, now=NOON + timedelta(days=self.day)) for one in (MEMBER, FRIEND)]
        name, actor = (
            self.rng.choice(self.present() or ["weedle"]),
            self.rng.choice((MEMBER, FRIEND)),
        )
        with suppress(Refusal):
            give(self.store, actor, name)
            give_catches(self.store, actor, name)
            if name not in self.NAMES or identity(name) not in state(self.store)[2]:
                draw(self.store, name, picture((self.day, 0, 0), (16, 16)))
        with suppress(Refusal, IndexError):
            mine, theirs = (monsters.list_all(self.store, one)[-1] for one in pair)
            trades.accept(self.store, pair[1], offer(self.store, pair[0], mine, pair[1], theirs).id)
        with suppress(Refusal):
            start_and_end.start(self.store, MEMBER)


@pytest.mark.parametrize("seed", range(2))
def test_no_change_of_the_world_loses_what_members_or_artists_made(store, seed):
    months = Months(store, rng := Random(seed))
    steps = [months.imports, months.renames, months.adds, months.swaps, months.removes]
    steps += [months.resets, months.undoes, months.undoes, months.round_trips, months.edits]
    done = set()
    for step in [months.imports, *rng.sample(3 * steps, 3 * len(steps))]:
        if rng.random() < 0.5:
            months.members_play()
        before, had, caught, line = state(store), owned(store), catches(store), invaders(store)
        try:
            renames = {identity(old): identity(new) for old, new in step().items()}
        except Refusal:
            assert (state(store), owned(store), catches(store)) == (before, had, caught)
            continue
        done.add(step)
        if step != months.edits:
            months.kept = before
        world, has = worlds.current(store, MANAGER), owned(store)
        assert has.keys() == had.keys()
        for id, monster in has.items():
            was = identity(had[id].species)
            assert identity(monster.species) == renames.get(was, was)
            assert not monster.has_given_name
            if species := world.species(monster.species):
                assert (monster.species, monster.types) == (species.name, world.types_of(species))
                assert monster.species_look == world.look(species)
            else:
                assert (monster.type, monster.second_type) == (had[id].type, had[id].second_type)
        assert catches(store) == {(user, renames.get(key, key)) for user, key in caught}
        assert progress(store, MEMBER)[1] == progress(store, FRIEND)[1] == len(world)
        assert len(invaders(store)) == len(line)
        if step not in (months.resets, months.undoes):
            carried = {renames.get(whose, whose) for whose in before[2]}
            assert carried & world.by_identity.keys() <= world.art.keys()
    assert len(done) >= 8


def test_a_swap_carries_pictures_catches_monsters_and_invaders(store, isles):
    monsters.rename(store, MEMBER, "Wiklet", "Sparky")
    start_and_end.start(store, MEMBER)
    swap, line = {"Wiklet": "Snuffer", "Snuffer": "Wiklet"}, invaders(store)
    bring(store, ISLES, renames=swap)
    assert state(store)[2] == {"snuffer": b"Wiklet", "wiklet": b"Snuffer", "mew": b"mew"}
    assert catches(store) - OF_THE_MEMBER == {(FRIEND.user_id, "snuffer")}
    assert [(one.name, one.species, one.type) for one in owned(store).values()][:2] == [
        ("Sparky", "Snuffer", "Blick"),
        ("Wiklet", "Wiklet", "Zorp"),
    ]
    assert invaders(store) == [swap[name] for name in line] != []


def test_an_undo_takes_back_later_edits_and_a_second_undo_the_first(store, isles):
    bring(store, ISLES.replace("Wiklet", "Wicklet"), renames={"wiklet": "wicklet"})
    edit(store, "Wicklet", name="Wick")
    later = state(store)
    assert take_back(store).renames == {"Wick": "Wiklet"}
    assert (state(store), catches(store)) == (isles, {*OF_THE_MEMBER, (FRIEND.user_id, "wiklet")})
    take_back(store)
    assert state(store) == later
    assert {key for _user, key in catches(store)} == {"wick", "snuffer", "mew"}


def test_the_right_sheet_after_a_wrong_one_or_a_reset_loses_nothing(store, isles):
    found = bring(store, WRONG)
    assert (found.owners, found.pictures_leaving) == (1, ["Wiklet", "Snuffer", "mew"])
    bring(store, ISLES)
    assert state(store) == isles
    reset(store)
    bring(store, WRONG)
    bring(store, "Receipt,Paper,Desk,")
    edit(store, None, name="mew", type="ice", continent="Fog")
    assert state(store)[2] == {"mew": b"mew"}
    bring(store, ISLES)
    assert state(store)[2] == isles[2]


def test_a_picture_that_an_edit_removed_never_returns(store, isles):
    bring(store, ISLES)
    editing.set_picture(store, MANAGER, "mew", None)
    editing.set_picture(store, MANAGER, "Snuffer", Upload("new.png", picture()))
    edited = state(store)
    take_back(store)
    assert state(store) == edited
    bring(store, WRONG)
    bring(store, ISLES)
    assert state(store)[2].keys() == {"wiklet", "snuffer"}


def test_what_is_kept_goes_after_30_days_or_with_its_server(store, url, isles):
    bring(store, WRONG)
    upkeep.sweep(store, NOON + timedelta(days=29))
    assert len(all_rows(url)["art_files"]) == 3
    late = replace(MANAGER, now=NOON + timedelta(days=30))
    with pytest.raises(Refusal, match="nothing to undo"):
        imports.preview_undo(store, late)
    assert proposal(store, ISLES, late).world.art == {}
    upkeep.sweep(store, late.now)
    assert all_rows(url)["art_files"] == all_rows(url)["kept_worlds"] == []
    bring(store, ISLES)
    upkeep.remove_server(store, SERVER)
    assert all_rows(url)["kept_worlds"] == []


def test_departed_art_has_a_quota_of_its_own_and_the_oldest_goes_first(store, isles, monkeypatch):
    monkeypatch.setattr(stored_art, "MAX_PICTURES", 2)
    bring(store, ISLES + WRONG)
    for name in ("Snuffer", "Wiklet", "mew"):
        remove(store, name)
    editing.set_picture(store, MANAGER, "Invoice", Upload("a.png", picture()))
    with pytest.raises(Refusal, match="no room"):
        bring(store, ISLES + WRONG)
    bring(store, ISLES)
    assert state(store)[2].keys() == {"wiklet", "mew"}


def test_an_undo_works_from_a_restored_backup(store, url, isles, tmp_path):
    bring(store, WRONG)
    backup = tmp_path / "kept.kjbackup"
    assert kaijudex("db", "backup", backup, url=url).code == 0
    bring(store, "Receipt,Paper,Desk,")
    assert kaijudex("db", "restore", backup, "--replace", url=url).code == 0
    with closing(open_store(store.settings)) as restarted:
        take_back(restarted)
        assert state(restarted) == isles


def test_of_two_undos_and_an_addition_at_once_one_happens(racers, url, store, isles):
    bring(store, WRONG)
    (change, id), found = (
        imports.preview_undo(store, MANAGER),
        proposal(store, "A,bug,X,", adds=True),
    )
    add = (imports.apply, MANAGER, found.world, found.replaces, None)
    outcomes = racers.race(url, [*[(imports.undo, MANAGER, id, change.replaces)] * 2, add])
    assert sorted(isinstance(outcome, OutOfDate) for outcome in outcomes) == [False, True, True]
    if outcomes[1] is None:  # The first process's outcomes come first.
        assert names_in_use(store) == ["Invoice", "A"]
    else:
        assert state(store) == isles


def test_an_addition_keeps_other_columns_and_spellings_and_links_evolutions(store, isles):
    edit(store, "mew", description="Pink", evolves_into="Wiklet")
    rows = "Egg,ZORP,fog,Snuffer\nMew,fire,Rock,Egg\n"
    found = bring(store, rows, header="name,type,place,evolves into\n", adds=True)
    assert state(store)[0] == [
        *isles[0][:2],
        Species("Mew", "fire", ("Rock",), description="Pink", evolves_into=("Egg",)),
        Species("Egg", "Zorp", ("Fog",), evolves_into=("Snuffer",)),
    ]
    assert not [note for note in found.notes if "evolution" in note]
    assert state(store)[1:] == isles[1:]


def test_a_new_type_plays_as_the_one_that_it_replaced_if_that_has_left(store, isles):
    zorp = isles[1]["zorp"]
    found = proposal(
        store,
        "Wicklet,Glim,Rock,\nSnuffer,Ember,Fog,\nmew,Brr,Fog,\nA,Odd,Fog,",
        renames={"Wiklet": "Wicklet"},
    )
    assert found.world.plays_as.items() >= {"glim": zorp, "ember": "fire", "brr": "ice"}.items()
    assert found.arbitrary_types == ["Odd"]
    assert proposal(store, "Wiklet,Glim,Rock,\nA,Zorp,Fog,").arbitrary_types == ["Glim"]


@pytest.mark.parametrize(
    ("before", "after", "likely"),
    [
        ("Wiklet:a Other:a", "Wicklet:b Other:a", {"Wiklet": "Wicklet"}),
        ("Ash:a Bo:b", "Zed:b Yan:a", {"Ash": "Yan", "Bo": "Zed"}),
        ("Ash:a Bo:a", "Zed:a Yan:a", {}),
        ("Pidgey:a", "Pidgy:b Pidgeot:a", {"Pidgey": "Pidgeot"}),
        ("Ash:a", "Ash:b Ashe:a", {}),
    ],
)
def test_likely_renames(before, after, likely):
    def world(text):
        return World([Species(*word.split(":"), ("X",)) for word in text.split()])

    assert likely_renames(world(before), world(after)) == likely


def test_a_typo_at_either_end_is_found_among_many_changes():
    old = World([Species(f"{a}{b}monster", "bug", ("X",)) for a in "bcdfghjk" for b in "aeiou"])
    for typo in (lambda name: name + "s", lambda name: "z" + name):
        new = World([replace(one, name=typo(one.name)) for one in old.all_species])
        assert likely_renames(old, new) == {one.name: typo(one.name) for one in old.all_species}


def test_an_addition_that_renames_drops_a_shown_name_that_restated_the_old_one(store):
    found = proposal(store, "Mimic,psychic,Asia,", adds=True, renames={"mr.mime": "Mimic"})
    assert (len(found.world), found.world.species("Mimic").shown_name) == (151, "Mimic")


def test_an_open_invasion_follows_a_renamed_type(store, isles):
    id = start_and_end.start(store, MEMBER).id
    strike_once(store, MEMBER, id)

    def types():
        with store.reading(MEMBER) as db:
            invasion = require(db, SERVER, id)
        return [one.types for one in (*invasion.invaders, *invasion.defenders)]

    new = {"Zorp": "Glim", "Blick": "Brr"}
    expected = [tuple(replace(type, name=new[type.name]) for type in had) for had in types()]
    bring(store, ISLES.replace("Zorp", "Glim").replace("Blick", "Brr"))
    assert types() == expected


def test_an_offer_stands_when_its_species_are_renamed(store, isles):
    mine, theirs = monsters.list_all(store, MEMBER)[0], give(store, FRIEND, "Snuffer")
    id = offer(store, MEMBER, mine, FRIEND, theirs).id
    edit(store, "Wiklet", name="Wicklet")
    edit(store, "Snuffer", name="Douser")
    received = trades.accept(store, FRIEND, id)
    assert [one.monster.species for one in received] == ["Douser", "Wicklet"]


def test_types_return_as_they_were_after_two_wrong_imports(store, isles):
    editing.change_types(store, MANAGER, {"Zorp": "fairy"})
    before = state(store)
    bring(store, WRONG)
    bring(store, "Receipt,Card,Desk,\n")
    assert take_back(store).world.plays_as.keys() == {"paper"}
    bring(store, ISLES)
    assert state(store) == before
