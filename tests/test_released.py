"""What release a4c9a8d stored and posted in mid-game carries on under this version.

tools/record_release.py made the fixtures. SQLite upgrades that release's database, and
PostgreSQL restores its backup.
"""

import logging
import re
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.support.club import open_club
from tests.support.data import FIXTURES
from tests.support.postgres import new_database
from tests.support.programs import kaijudex
from tests.support.released import POSTED, RELEASED, reopen, submit_form


@pytest.fixture(scope="module")
def upgraded_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("released") / "kaijudex.sqlite3"
    with closing(sqlite3.connect(file)) as db:
        db.executescript((RELEASED / "database.sql").read_text(encoding="utf-8"))
    outcome = kaijudex("db", "upgrade", url=f"sqlite:///{file}")
    assert outcome.code == 0, outcome.err
    return file


@pytest.fixture(scope="module")
def restored_database(postgres_server):
    with new_database(postgres_server) as url:
        outcome = kaijudex("db", "restore", RELEASED / "database.kjbackup", url=url)
        assert outcome.code == 0, outcome.err
        yield url


@pytest.fixture
def sqlite_url(upgraded_file, tmp_path):
    return f"sqlite:///{shutil.copy(upgraded_file, tmp_path)}"


@pytest.fixture
def postgres_url(postgres_server, restored_database):
    with new_database(postgres_server, copy_of=restored_database) as url:
        yield url


@pytest.fixture
async def old(url, caplog):
    """The main server's people, the second server as `isles`, and each message by its name."""
    async with open_club(url) as club:
        (main, isles), messages = await reopen(club.env)
        yield SimpleNamespace(**vars(main), isles=isles, url=url, **messages)
    assert [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR] == []


def line_with(word, seen):
    return next(line for line in seen.text.splitlines() if word in line)


def actions(seen):
    """Each usable control's label, under its action."""
    found = {}
    for control in seen.controls:
        if "label" in control and not control.get("disabled"):
            found.setdefault(control["custom_id"].split(":")[0], []).append(control["label"])
    return found


async def defend(person, panel):
    """Strike, and send more monsters, until this member has nothing left to do."""
    for _ in range(30):
        offered = actions(panel)
        steps = [offered.get(f"invasion.{step}") for step in ("strike", "send", "draft")]
        if not any(steps):
            return panel
        panel = await person.presses(panel, next(filter(None, steps))[0])
    raise AssertionError(f"the panel never ends: {panel}")


def test_the_recording_holds_every_control_of_that_release():
    messages = POSTED["messages"].values()
    ids = [c["custom_id"] for m in messages for row in m["components"] for c in row["components"]]
    posted = {id.split(":")[0] for id in [*ids, POSTED["form"]["custom_id"]]}
    surface = (FIXTURES / "surface.txt").read_text(encoding="utf-8")
    assert len(posted) == 26
    assert posted <= set(re.findall(r"^control ([\w.]+)\(", surface, re.MULTILINE))


async def test_monsters_keep_their_exp_and_growth(old):
    dragon = await old.member.runs("monster show")
    assert "Dratini" in dragon
    assert "Level 7" in dragon
    assert "10" in line_with("Tornado", dragon)
    ghost = await old.friend.runs("monster show")
    assert "Level 6" in ghost
    assert "Poison" in ghost
    who = ("--server", POSTED["servers"][0]["guild"], "--user", old.friend.id)
    stored = kaijudex("monster", "show", "--json", *who, url=old.url).json
    assert (stored["name"], stored["exp"], stored["max_hp"]) == ("gastly", 55, 45)


async def test_a_monster_that_earned_its_level_before_can_evolve(old):
    await old.manager.runs("invasion retreat")
    assert "Dragonair" in await old.member.runs("monster evolve")


async def test_history_shows_battles_fights_and_invasions(old):
    assert "Gezora, Varan" in await old.member.runs("history show", id=1)
    assert "won thanks to ゴジラ" in await old.member.runs("history show", id=2)
    assert "gastly" in (await old.member.runs("history show", id=28)).text.splitlines()[0].lower()
    assert "Ganimes" in await old.member.runs("history show", id=29)
    battle = await old.member.runs("history show", id=1)
    assert "Gezora" in await old.friend.presses(battle, "Replay")


async def test_page_buttons_turn(old):
    assert "Robot 25" in await old.friend.presses(old.roster, "Next")
    older = await old.member.presses(old.history, "Older")
    assert "#19" in older
    assert "#20" not in older
    assert "Mewtwo" in await old.member.presses(old.continent, "Previous")
    assert "Vaporeon" in await old.member.presses(old.type, "Next")
    assert "Isle 10" in await old.isles.member.presses(old.world, "Next")


@pytest.mark.parametrize(
    ("label", "shown"), [("Species caught", "**2 caught**"), ("Next", "Page 2 of 2")]
)
async def test_the_leaderboard_keeps_its_scores(old, label, shown):
    assert shown in await old.member.presses(old.leaderboard, label)
    assert "64 exp" in line_with("member", await old.member.runs("leaderboard"))


async def test_an_open_form_fights_its_battle(old):
    assert "won thanks to Orga" in await submit_form(old.member, "Gigan\nOrga\nMothra")


async def test_confirmations_do_what_they_asked_about(old):
    await old.friend.presses(old.release, "Release")
    assert "Robot 01" not in await old.friend.runs("monster list")
    await old.member.presses(old.erase, "Delete my data")
    assert "64 exp" not in await old.friend.runs("leaderboard")
    assert "SpriteC" in await old.isles.member.runs("pokedex continent", name="Isle 3")
    await old.isles.manager.presses(old.reset, "Reset")
    assert "Mewtwo" in await old.isles.member.runs("pokedex continent", name="Asia")
    assert "SpriteC" in await old.isles.member.runs("monster show")


async def test_cancel_and_decline_change_nothing(old):
    assert "Cancelled" in await old.friend.presses(old.release, "Cancel")
    assert "Cancelled" in await old.manager.presses(old.preview, "Cancel")
    assert "declined" in await old.friend.presses(old.challenge, "Decline")
    assert "Robot 01" in await old.friend.runs("monster list")
    assert "Mewtwo" in await old.member.runs("pokedex continent", name="Asia")


@pytest.mark.parametrize(
    ("label", "continents"), [("Import", {"Europe", "Eurpoe"}), ("Import with fixes", {"Europe"})]
)
async def test_a_pending_import_is_applied_as_it_was_previewed(old, label, continents):
    await old.manager.presses(old.preview, label)
    assert set(await old.member.is_offered("pokedex continent", "name", "")) == continents


async def test_a_challenge_is_fought_from_its_open_picker(old):
    result = (await old.friend.picks(old.picker, "Choose a monster", "gastly")).followup
    assert "Dratini" in result
    assert "Gastly" in result
    assert "Accept" not in old.challenge.buttons
    assert "#30" in await old.member.runs("history list")


async def test_a_challenge_can_be_accepted_and_its_picker_paged(old):
    offered = await old.friend.presses(old.challenge, "Accept")
    assert offered.controls[0]["options"][0]["label"] == "Gastly"
    second_page = await old.friend.presses(old.picker, "Next")
    assert [option["label"] for option in second_page.controls[0]["options"]] == ["Robot 25"]


async def test_an_invasion_is_played_to_its_end_from_half_used_panels(old):
    panel = await old.member.presses(old.panel, "Ice Storm · 2")
    assert "1 of 8 defeated" in old.board
    await defend(old.member, panel)
    await defend(old.friend, await old.friend.presses(old.draft, "Send gastly"))
    if "Defend" in old.board.buttons:
        await defend(old.manager, await old.manager.presses(old.board, "Defend"))
    assert "The space monsters were beaten!" in old.board
    assert "64 exp" not in await old.member.runs("leaderboard")
    assert "The space monsters were beaten!" in await old.member.runs("history show", id=30)


async def test_the_board_and_panels_refresh(old):
    assert "Gezora" in await old.member.presses(old.board, "Refresh")
    strikes = actions(await old.member.presses(old.panel, "Refresh"))["invasion.strike"]
    assert sorted(label.split(" · ")[0] for label in strikes) == ["Ice Storm", "Tornado"]
    assert "Send Robot 25" in (await old.friend.presses(old.draft, "More monsters")).buttons


async def test_a_draft_takes_another_monster(old):
    assert "Send Robot 02" in (await old.friend.picks(old.draft, "Monster", "Robot 02")).buttons
    assert (
        "Send Wigglytuff" in (await old.member.presses(old.panel, "Send another (2 left)")).buttons
    )


async def test_a_draft_takes_other_attacks(old):
    assert "Earthquake" in await old.friend.picks(old.draft, "Attacks", "Earthquake", "Tornado")
    assert "invasion.send" in actions(await old.manager.presses(old.board, "Defend"))
