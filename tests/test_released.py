"""What each release stored in mid-game opens whole, and is played on, under this version."""

import logging
import re
import shutil
from contextlib import ExitStack
from functools import cache

import pytest

from kaijudex.discord_ui.features.imports.questions import ImportAction
from tests.support.data import all_rows
from tests.support.postgres import new_database
from tests.support.programs import kaijudex
from tests.support.released import STOPPED_AT, Recording, assert_nothing_lost, reopened
from tests.support.zips import BLUE, RED, shows

ENGINES = ("sqlite", "postgres")
RECORDED = [(r, engine) for r in STOPPED_AT for engine in ENGINES if Recording(r, engine).exists]


def left_by(*releases):
    return pytest.mark.parametrize("release", releases)


def bring_up_to_date(release, engine, url):
    """Upgrade the release's database. If it has none on that engine, restore its backup."""
    if (recording := Recording(release, engine)).exists:
        recording.load_into(url)
        outcome = kaijudex("db", "upgrade", url=url)
    else:
        outcome = kaijudex("db", "restore", Recording(release, "sqlite").backup, url=url)
    assert outcome.code == 0, outcome.err


@pytest.fixture(scope="session")
def upgraded_file(tmp_path_factory):
    @cache
    def of(release):
        file = tmp_path_factory.mktemp(release) / "released.sqlite3"
        bring_up_to_date(release, "sqlite", f"sqlite:///{file}")
        return file

    return of


@pytest.fixture(scope="session")
def upgraded_database(postgres_server):
    @cache
    def of(release):
        url = databases.enter_context(new_database(postgres_server))
        bring_up_to_date(release, "postgres", url)
        return url

    with ExitStack() as databases:
        yield of


@pytest.fixture(params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture
def url(request, engine, release, tmp_path):
    """A copy of the release's database, brought up to date."""
    if engine == "sqlite":
        file = request.getfixturevalue("upgraded_file")(release)
        yield f"sqlite:///{shutil.copy(file, tmp_path)}"
        return
    original = request.getfixturevalue("upgraded_database")(release)
    with new_database(request.getfixturevalue("postgres_server"), copy_of=original) as url:
        yield url


@pytest.fixture
async def left(release, url, caplog):
    async with reopened(release, url) as server:
        yield server
    assert [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR] == []


def line_with(word, seen):
    return next(line for line in seen.text.splitlines() if word in line)


def pictured(seen, colour):
    return any(shows(file, colour) for file in seen.files.values())


def label_of(seen, *actions):
    """The label of a usable button, for the first of the actions that has one."""
    labels = {
        control["custom_id"].split(":")[0]: control["label"]
        for control in reversed(seen.controls)
        if "label" in control and not control.get("disabled")
    }
    return next((labels[action] for action in actions if action in labels), None)


async def defend(*people):
    """Each strikes, and sends more monsters, while they can. Gives the board."""
    board = await people[0].runs("invasion show")
    for person in people:
        if "Defend" not in board.buttons:
            break
        panel = await person.presses(board, "Defend")
        for _ in range(30):
            if not (label := label_of(panel, "invasion.strike", "invasion.send", "invasion.draft")):
                break
            panel = await person.presses(panel, label)
        await person.env.advance_time(5)  # For the board's next edit.
    return board


async def shown_from_today(person, word):
    """Open what waits on the numbered line of /today that has the word."""
    day = await person.runs("today")
    number = re.search(r"(\d)\. ", line_with(word, day))[1]
    return await person.presses(day, f"Show {number}")


async def held_preview(url, manager, button):
    """Open the manager's held import, by a button that this version's preview would have."""
    (id,) = [row["id"] for row in all_rows(url)["import_previews"] if row["user_id"] == manager.id]
    return await manager.forges(await manager.runs("help"), button.format(id=id))


@pytest.mark.parametrize(("release", "source"), RECORDED[1:])
def test_the_database_and_either_engines_backup_open_whole(request, engine, url, release, source):
    recording = Recording(release, source)
    stored = request.getfixturevalue(f"empty_{source}_url")
    recording.load_into(stored)
    before = all_rows(stored)
    if source == engine:
        assert_nothing_lost(before, all_rows(url))
    restored = kaijudex(
        "db", "restore", recording.backup, "--replace", "--backup-dir", "replaced", url=url
    )
    assert restored.code == 0, restored.err
    assert_nothing_lost(before, all_rows(url))

    (dragon,) = [row for row in before["monsters"] if row["name"] == "dratini"]
    who = ("--json", "--server", dragon["server_id"], "--user", dragon["user_id"])
    taught = kaijudex("monster", "learn", "sneak attack", *who, url=url).json
    assert taught["name"] == "dratini"
    assert {"tornado", "sneak_attack"} <= taught["attacks"].keys()
    assert kaijudex("monster", "create", "New", *who, url=url).json["active"]
    battle = kaijudex("battle", "-", *who, stdin=b"Gigan\nMothra", url=url).json
    assert battle["id"] > max(row["number"] for row in before["battles"])


@left_by(*STOPPED_AT)
async def test_monsters_history_and_scores_are_kept(left, release):
    dragon, ghost = [await person.runs("monster show") for person in (left.member, left.friend)]
    exp, dragons_level, ghosts_rank = {
        "a4c9a8d": (64, 7, "★★ · Level 6"),
        "21dea98": (66, 7, "★★ · Level 7"),
        "f4087b2": (78, 8, "★★ · Level 5"),
        "1.3.0": (65, 7, "★ · Level 4"),
    }[release]
    assert f"Dratini\n★★★ · Level {dragons_level}" in dragon
    assert "Tornado" in dragon
    assert f"Gastly\n{ghosts_rank}" in ghost
    fights = (await left.member.runs("history list", kind="fights")).text
    fight = await left.member.runs("history show", id=int(re.findall(r"#(\d+)", fights)[0]))
    assert "wins in" in fight
    assert ("★" in fight) == (release == "1.3.0")  # Earlier fights had no stars.
    # Before 1.3, that name fought as a space monster.
    result = "were beaten" if release == "1.3.0" else "won thanks to ゴジラ"
    assert result in await left.member.runs("history show", id=2)
    battle = await left.member.runs("history show", id=1)
    assert "Gezora, Varan" in battle
    assert "Gezora" in await left.friend.presses(battle, "Replay")
    assert f"{exp} exp" in line_with("member", await left.member.runs("leaderboard"))


@left_by(*STOPPED_AT)
async def test_an_open_challenge_is_fought(left):
    before = await left.member.runs("history list")
    challenge = await shown_from_today(left.friend, "challenge")
    picker = await left.friend.presses(challenge, "Accept")
    if "Accept" in challenge.buttons:
        await left.friend.picks(picker, "Choose a monster", "Gastly")
    assert "Accept" not in challenge.buttons
    latest = (await left.member.runs("history list")).text.splitlines()[1].lower()
    assert latest not in before.text.lower()
    assert "dratini" in latest
    assert "gastly" in latest


@left_by("21dea98", "f4087b2", "1.3.0")
async def test_an_open_offer_is_taken(left):
    await left.friend.presses(await shown_from_today(left.friend, "offer"), "Accept")
    assert await left.friend.is_offered("monster show", "monster", "Spare") == ["Spare"]
    assert "Robot" in await left.member.runs("monster list")


@left_by("21dea98", "f4087b2")
async def test_an_open_offer_still_notices_a_change(left):
    offer = await shown_from_today(left.friend, "offer")
    await left.member.runs("monster rename", monster="Spare", name="Zed")
    await left.friend.presses(offer, "Accept")
    assert "Zed" in await left.member.runs("monster list")


@left_by("21dea98", "f4087b2")
async def test_settings_are_kept_and_open_invasions_are_played_on(left):
    settings = await left.manager.runs("manage settings")
    for expected in ("Europe/Lisbon", "catches: 5", "daily: on"):
        assert expected in settings
    assert "The day is won!" in await defend(left.member, left.friend, left.manager)
    isles = left.isles
    board = await defend(isles.friend, isles.member, isles.manager)
    assert "were beaten!" in board


@left_by("f4087b2")
async def test_one_rewarded_in_the_open_daily_invasion_has_had_that_days_rewards(left):
    await left.manager.runs("manage settings", daily=False)
    await left.manager.runs("invasion start")
    board = await left.member.runs("invasion start")
    assert "that day's rewards" in await left.member.presses(board, "Defend")


@left_by("a4c9a8d")
async def test_the_first_releases_invasion_is_won_and_its_dragon_evolves(left):
    assert "Poison" in await left.friend.runs("monster show")
    assert "Gastly" in (await left.member.runs("history show", id=28)).text.splitlines()[0]
    assert "Ganimes" in await left.member.runs("history show", id=29)
    assert "SpriteC" in await left.isles.member.runs("pokedex continent", name="Isle 3")

    assert "were beaten!" in await defend(left.member, left.friend, left.manager)
    assert "were beaten!" in await left.member.runs("history show", id=30)
    assert "64 exp" not in await left.member.runs("leaderboard")
    assert "Dragonair" in await left.member.runs("monster evolve")


@left_by("a4c9a8d")
def test_a_ghost_keeps_the_hp_that_it_had_gained(url):
    (ghost,) = [row for row in all_rows(url)["monsters"] if row["name"] == "gastly"]
    who = ("--server", ghost["server_id"], "--user", ghost["user_id"])
    shown = kaijudex("monster", "show", "--json", *who, url=url).json
    assert (shown["name"], shown["exp"], shown["max_hp"]) == ("gastly", 55, 45)


@left_by("21dea98")
async def test_a_world_with_own_types_is_kept(left):
    assert "Form 9" in await left.isles.member.runs("pokedex type", name="sand")
    assert "Shell" in await left.isles.member.runs("monster show")


@left_by("f4087b2")
async def test_a_world_keeps_its_art_and_types_and_a_retyped_species_evolves(left):
    member = left.isles.member
    assert "Sand** plays as Ground" in await member.runs("pokedex types")
    species = await member.runs("pokedex pokemon", name="Egg")
    assert "Sand" in species
    assert pictured(species, RED)
    assert pictured(await member.runs("monster show"), RED)
    assert "Sand" in await member.runs("monster show")
    await member.runs("invasion retreat")
    assert "evolved into Hatchling" in await member.runs("monster evolve")
    assert "Sand" in await member.runs("monster show")


@left_by("f4087b2")
async def test_an_open_sighting_is_named(left):
    form = await left.friend.presses(await left.friend.runs("today"), "Name it: Water")
    named = left.friend.sees(await left.friend.actor.submit_modal(form, {"name": "shellder"}))
    assert "You caught" in named


@left_by("f4087b2")
async def test_held_imports_are_applied(left, url):
    preview = await held_preview(url, left.manager, f"{ImportAction.PREVIEW}:{{id}}")
    await left.manager.presses(preview, "Replace")
    assert "Velmi" in await left.member.runs("pokedex continent", name="Lagoon")
    manager = left.isles.manager
    preview = await held_preview(url, manager, f"{ImportAction.IMPORT_PICTURES}:{{id}}:0")
    await manager.presses(preview, "Import")
    assert pictured(await manager.runs("pokedex pokemon", name="Snuffer"), BLUE)


@left_by("1.3.0")
async def test_a_kept_world_comes_back_and_a_boss_is_still_open(left):
    manager = left.isles.manager
    await manager.presses(await manager.runs("pokedex undo"), "Put it back")
    assert pictured(await manager.runs("pokedex pokemon", name="Drifter"), BLUE)
    assert "Barnacel" in await manager.runs("pokedex pokemon", name="Barnacel")
    assert "Mewtwo" in await left.manager.runs("invasion show")
