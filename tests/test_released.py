"""What each release stored and posted in mid-game carries on under this version.

tools/record_release.py made the fixtures. Release 21dea98 was recorded on each engine. Release
a4c9a8d was recorded on SQLite, so PostgreSQL restores its backup.
"""

import json
import logging
import re
import shutil
from operator import attrgetter
from tempfile import TemporaryDirectory

import pytest

from tests.support.club import Seen, open_club
from tests.support.data import FIXTURES, all_rows
from tests.support.postgres import new_database
from tests.support.programs import kaijudex
from tests.support.released import Recording
from tests.support.wine import opens_a_workbook

FIRST = Recording("a4c9a8d-sqlite")
SECOND = {engine: Recording(f"21dea98-{engine}") for engine in ("sqlite", "postgres")}


def upgrade(recording, url):
    recording.load_into(url)
    outcome = kaijudex("db", "upgrade", url=url)
    assert outcome.code == 0, outcome.err


def restore(recording, url, *options):
    """From a copy, since `--replace` leaves a safety backup beside the file."""
    with TemporaryDirectory() as folder:
        outcome = kaijudex(
            "db", "restore", shutil.copy(recording.backup, folder), *options, url=url
        )
    assert outcome.code == 0, outcome.err


@pytest.fixture(scope="module")
def upgraded_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    files = {FIRST: folder / "first.sqlite3", SECOND["sqlite"]: folder / "second.sqlite3"}
    for recording, file in files.items():
        upgrade(recording, f"sqlite:///{file}")
    return files


@pytest.fixture(scope="module")
def upgraded_databases(postgres_server):
    with new_database(postgres_server) as first, new_database(postgres_server) as second:
        restore(FIRST, first)
        upgrade(SECOND["postgres"], second)
        yield {FIRST: first, SECOND["postgres"]: second}


@pytest.fixture(params=SECOND)
def engine(request):
    return request.param


@pytest.fixture
def recording(request, engine):
    return FIRST if "old" in request.fixturenames else SECOND[engine]


@pytest.fixture
def url(request, engine, recording, tmp_path):
    """A copy of the recording's database, brought up to date."""
    if engine == "sqlite":
        file = request.getfixturevalue("upgraded_files")[recording]
        yield f"sqlite:///{shutil.copy(file, tmp_path)}"
        return
    original = request.getfixturevalue("upgraded_databases")[recording]
    with new_database(request.getfixturevalue("postgres_server"), copy_of=original) as url:
        yield url


@pytest.fixture
async def left(recording, url, caplog):
    """The people and messages that release 21dea98 left, with this version's bot among them."""
    async with open_club(url, at=recording.soon_after) as club:
        yield await recording.reopen(club.env)
    assert [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR] == []


@pytest.fixture
def old(left):
    """The same of release a4c9a8d."""
    return left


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
            await person.env.advance_time(5)  # For the board's next edit.
            return panel
        panel = await person.presses(panel, next(filter(None, steps))[0])
    raise AssertionError(f"the panel never ends: {panel}")


def actions_in(posted):
    return set(re.findall(r'"custom_id": "([\w.]+)', json.dumps(posted)))


@pytest.mark.parametrize(
    ("recorded", "count"), [(FIRST, 26), (SECOND["sqlite"], 72), (SECOND["postgres"], 72)]
)
def test_a_recording_holds_every_control_of_its_release(recorded, count):
    forms = [form["custom_id"].split(":")[0] for form in recorded.posted["forms"].values()]
    posted = {*actions_in(recorded.posted["messages"]), *forms}
    surface = (FIXTURES / "surface.txt").read_text(encoding="utf-8")
    assert len(posted) == count
    assert posted <= set(re.findall(r"^control ([\w.]+)\(", surface, re.MULTILINE))


def hardest_tornado(url):
    return max(row["damage"] for row in all_rows(url)["attacks"] if row["name"] == "tornado")


# Release a4c9a8d


async def test_monsters_keep_their_exp_and_growth(old, url):
    dragon = await old.member.runs("monster show")
    assert "Dratini" in dragon
    assert "Level 7" in dragon
    assert hardest_tornado(url) == 10
    ghost = await old.friend.runs("monster show")
    assert "Level 6" in ghost
    assert "Poison" in ghost
    who = ("--server", old.id, "--user", old.friend.id)
    stored = kaijudex("monster", "show", "--json", *who, url=url).json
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
    battle = await FIRST.submit_form(old.member, "battle", names="Gigan\nOrga\nMothra")
    assert "won thanks to Orga" in battle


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


# Release 21dea98

# Each click is: who, the recorded message, a button's label or a menu's prompt and choice, and
# words of the answer. A story's clicks follow one another on one database.
STORIES = {
    "looking things up": [
        ("friend", "battle", "Replay", "Gezora"),
        ("friend", "battle", "New battle", "battle.typed"),
        ("friend", "replay", "Next", "Moguera"),
        ("member", "history", "Older", "#25"),
        ("member", "history", ("Open one", "#33 · Gastly beat Dratini"), "Gastly"),
        ("member", "leaderboard", "Species caught", "**1 caught**"),
        ("member", "leaderboard", "Next", "Page 2 of 2"),
        ("member", "type", "Next", "Vaporeon"),
        ("isles.member", "continent", "Next", "reef 050"),
        ("isles.member", "world", "Next", "Isle 13"),
        ("isles.member", "world", ("Visit a continent", "Isle 2"), "Form 3"),
        ("friend", "roster", "Next", "Robot 26"),
        ("friend", "roster", ("Open a monster's card", "Robot 02"), "Robot 02"),
    ],
    "training and catching": [
        ("member", "spar", "Choose attacks", "Dratini"),
        ("member", "loss", "Keep them", "Tornado"),
        ("member", "attacks", ("Choose up to 4 attacks", "Slash"), "ready to fight"),
        ("member", "loss", "Change anyway", "Slash"),
        ("manager", "first_attacks", "Pick four for me", "(4 of 4)"),
        ("isles.member", "repeat", "Make active", "Egg 2 is now active"),
        ("isles.member", "repeat", "Give it up: +5 exp for Egg", "+5 exp"),
        ("isles.member", "repeat", "Catch again", "You caught Egg"),
        ("isles.member", "card", "Evolve Egg", "Form 1"),
        ("isles.member", "evolutions", "Next", "Form 26"),
        ("isles.member", "evolutions", ("Evolve into…", "Form 3"), "into Form 3"),
    ],
    "a challenge is fought": [
        ("friend", "challenge", "Accept", "Robot 01"),
        ("friend", "picker", "Next", "Robot 26"),
        ("friend", "picker", ("Choose a monster", "Gastly"), "Dratini"),
        ("friend", "duel", "Rematch", "friend challenges member"),
        ("member", "spar", "Spar again", "Dratini"),
        ("manager", "learn_to_spar", "Learn these and spar", "Minilla"),
    ],
    "a challenge is fought with new attacks, and an offer is taken": [
        ("friend", "learn_to_accept", "Learn these and fight", "Dratini"),
        ("friend", "offer", "Accept", "member now has **Robot 02**"),
    ],
    "a challenge and an offer are turned down": [
        ("friend", "challenge", "Decline", "declined"),
        ("manager", "learn_to_challenge", "Learn these and challenge", "challenges friend"),
        ("friend", "offer", "Call it off", "declined"),
        ("member", "trade_picker", "Next", "Robot 26"),
        ("member", "trade_picker", ("Their monster", "Robot 05"), "Robot 05"),
        ("member", "trade_preview", "Send offer", "Robot 03"),
    ],
    "defending and retreating": [
        ("member", "daily_board", "Refresh", "Antarctica"),
        ("member", "daily_panel", "Refresh", "Ice Storm · 3"),
        ("member", "daily_panel", "Ice Storm · 3", "Dratini used Ice Storm"),
        ("member", "daily_panel", "Send another (2 left)", "Send Spare"),
        ("friend", "daily_board", "Defend", "Send Gastly"),
        ("friend", "daily_draft", ("Monster", "Robot 02"), "Send Robot 02"),
        ("friend", "daily_draft", ("Attacks", "Earthquake"), "Earthquake"),
        ("friend", "daily_draft", "Send Gastly", "invasion.strike"),
        ("manager", "retreat", "Retreat", "ended in a retreat"),
        ("member", "ended_board", "My reward", "exp"),
        ("member", "ended_board", "Start another", "0 of 4 defeated"),
    ],
    "correcting imports": [
        ("manager", "columns", ("Choose the columns", "Size"), "Size"),
        ("manager", "columns", "Preview", "Large, Small"),
        ("manager", "columns", ("Change another role", "Type"), "holds the type"),
        ("manager", "columns", "First row is not a header", "First row is a header"),
        ("manager", "gap", "Leave out 1 row", "import.apply"),
        ("manager", "gap", "Cancel", "Nothing was changed"),
        ("manager", "typos", ("Choose typos to fix", "Eurpoe"), "3 continents"),
        ("manager", "typos", "Import", "changed meanwhile"),
    ],
    "another sheet": [("manager", "workbook", ("Read another sheet", "Sea"), "Velmi")],
    "editing and removing": [
        ("isles.manager", "editor", "Edit details", "Rare"),
        ("isles.manager", "editor", "Remove", "Remove Form 1"),
        ("isles.manager", "near_miss", "Add it", "Eggg"),
        ("isles.manager", "near_miss", "Edit Egg", "It ticks"),
        ("isles.manager", "removal", "Remove", "Removed **Form 26**"),
        ("member", "challenge", "Withdraw", "withdrawn"),
        ("friend", "release", "Cancel", "Nothing was changed"),
        ("friend", "release", "Release", "**Robot 01** was released"),
        ("manager", "member_reset", "Reset", "friend"),
        ("member", "erase", "Delete my data", "deleted"),
    ],
    "back to the bundled Pokédex": [("isles.manager", "reset", "Reset", "bundled")],
}


def all_shown(answer):
    """The words and controls of a form, or of a reply and what followed it."""
    if not isinstance(answer, Seen):
        return str(answer.modal)
    replies = [answer, *(Seen(answer.env, followup) for followup in answer.result.followups)]
    return "\n".join(f"{reply.text} {reply.controls}" for reply in replies)


def test_the_stories_use_every_button_and_menu():
    messages = SECOND["sqlite"].posted["messages"]
    used = [
        control
        for story in STORIES.values()
        for _, name, click, _ in story
        for row in messages[name]["components"]
        for control in row["components"]
        if control.get("label") == click or control.get("placeholder") == click[0]
    ]
    assert actions_in(used) == actions_in(messages)


@pytest.mark.parametrize(
    "story", [pytest.param(s, marks=[opens_a_workbook] * ("sheet" in s)) for s in STORIES]
)
async def test_every_button_and_menu_does_its_job(left, recording, story):
    for who, name, click, expected in STORIES[story]:
        person = attrgetter(who)(left)
        message = recording.repost(person.env, name)
        if isinstance(click, tuple):
            answer = await person.picks(message, *click)
        else:
            answer = await person.presses(message, click)
        assert expected in all_shown(answer), (name, click)


async def test_every_open_form_is_taken(left, recording):
    submit, isles = recording.submit_form, left.isles
    assert "thanks to Orga" in await submit(left.member, "battle", names="Gigan\nOrga\nMothra")
    await submit(isles.manager, "new_species", type="shell", continent="Moon")
    assert "Eggg" in await isles.member.runs("pokedex continent", name="Moon")
    await submit(isles.manager, "details", description="It digs.")
    assert "It digs." in await isles.member.runs("pokedex pokemon", name="Form 1")
    assert "has changed" in await submit(isles.manager, "basics", name="Digger")


@pytest.mark.parametrize("source", SECOND)
def test_the_database_and_either_engines_backup_open_whole(request, engine, url, source):
    stored = request.getfixturevalue(f"empty_{source}_url")
    SECOND[source].load_into(stored)
    before = all_rows(stored)
    if source == engine:
        assert_nothing_lost(before, all_rows(url))
    restore(SECOND[source], url, "--replace")
    assert_nothing_lost(before, all_rows(url))


def assert_nothing_lost(before, after):
    assert before["monsters"]
    for table, rows in before.items():
        if rows:
            kept = ({column: row[column] for column in rows[0]} for row in after[table])
            assert sorted(kept, key=repr) == rows, table


async def test_growth_settings_and_a_servers_own_types_are_kept(left, url):
    assert hardest_tornado(url) == 10
    assert "Level 7" in await left.friend.runs("monster show")
    settings = await left.manager.runs("manage settings")
    for expected in ("Europe/Lisbon", "catches: 5", "daily: on"):
        assert expected in settings
    assert "Form 9" in await left.isles.member.runs("pokedex type", name="sand")
    assert "Shell" in await left.isles.member.runs("monster show")


async def test_the_daily_invasion_is_won_from_its_posted_panels(left):
    await defend(left.member, left.daily_panel)
    await defend(left.friend, left.daily_draft)
    assert "The day is won!" in left.daily_board
    await left.manager.presses(left.retreat, "Retreat")
    await left.manager.env.advance_time(5)
    assert "The space monsters were beaten!" in left.daily_board
    assert "66 exp" not in await left.member.runs("leaderboard")
    assert "Antarctica" in await left.member.runs("history show", id=36)


async def test_a_members_invasion_is_won_from_its_posted_panel(left):
    await defend(left.isles.friend, left.panel)
    for person in (left.isles.member, left.isles.manager):
        if "Defend" in left.board.buttons:
            await defend(person, await person.presses(left.board, "Defend"))
    assert "The space monsters were beaten!" in left.board


async def test_an_offer_a_challenge_and_a_held_import_take_effect(left):
    await left.friend.presses(left.offer, "Accept")
    assert await left.friend.is_offered("monster show", "monster", "Spare") == ["Spare"]
    assert "Robot 02" in await left.member.runs("monster list")

    await left.friend.picks(left.picker, "Choose a monster", "Gastly")
    assert "Accept" not in left.challenge.buttons
    assert "Gastly" in await left.member.runs("history show", id=36)

    await left.manager.presses(left.typos, "Import with fixes")
    assert set(await left.member.is_offered("pokedex continent", "name", "")) == {
        "Europe",
        "Iceland",
    }


async def test_an_offer_keeps_its_check_of_every_change(left):
    await left.member.runs("monster learn", attack="sneak attack", monster="Spare")
    assert "has changed" in await left.friend.presses(left.offer, "Accept")
