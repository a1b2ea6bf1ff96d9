"""What holds for every command and control."""

import asyncio
import logging
import re
import threading

import pytest
from discord import app_commands
from sqlalchemy import Engine, event

from kaijudex.discord_ui.features import CONTROLS
from kaijudex.discord_ui.framework import control
from tests.support.club import open_club
from tests.support.data import all_rows
from tests.support.surface import all_actions, required_options

HOSTILE = "@everyone [x](https://example.com) <@1> **"


async def test_every_command_answers_and_none_uses_the_database_on_the_event_loop(url, caplog):
    threads = set()

    def record(*_):
        threads.add(threading.current_thread())

    event.listen(Engine, "before_cursor_execute", record)
    try:
        async with open_club(url) as club:
            for command in club.env.bot.tree.walk_commands():
                if isinstance(command, app_commands.Command) and command.name != "battle":
                    options = required_options(command, club.friend)
                    assert (await club.manager.runs(command.qualified_name, **options)).text
                    assert "…" not in [
                        command.description,
                        *(p.description for p in command.parameters),
                    ]
    finally:
        event.remove(Engine, "before_cursor_execute", record)
    assert threads
    assert threading.main_thread() not in threads
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]


def test_every_action_has_one_handler():
    named = list(all_actions())
    assert sorted(named) == sorted(CONTROLS.keys() & named)
    with pytest.raises(ValueError, match="Two handlers"):
        control("cancel")(print)


async def test_no_control_reaches_anothers_rows_or_goes_unanswered_whatever_its_id(
    club, member, friend, sqlite_url
):
    await member.runs("monster create", name="Rex")
    await member.runs("monster learn", attack="slash")
    await member.runs("monster fight", opponent=club.manager.actor)
    await club.manager.runs("pokedex import", file=b"a,bug,Asia")
    bait = await member.runs("invasion start")
    await member.presses(await member.presses(bait, "Defend"), "Send Rex")
    before = all_rows(sqlite_url)
    tails = ["", ":x", f":{2**63}", *(":1" * count for count in range(1, 6)), f":{member.id}"]
    for custom_id in (f"{action}{tail}" for action in CONTROLS for tail in tails):
        if custom_id != "battle.typed":
            await friend.forges(bait, custom_id)
    after = all_rows(sqlite_url)
    for table in ("monsters", "attacks", "challenges", "import_previews", "defender_attacks"):
        assert before[table]
        assert all(row in after[table] for row in before[table])


async def test_a_bug_in_a_command_a_button_or_a_form_gets_a_reference_that_is_in_the_log(
    sqlite_url, monkeypatch, caplog
):
    async with open_club(sqlite_url) as club:
        member = club.member
        page = await member.runs("pokedex type", name="water")
        form = await member.actor.slash(club.channel, "battle")
        monkeypatch.setattr(club.env.bot.dispatcher.store, "database", None)
        replies = [
            await member.runs("monster learn", attack="slash"),
            await member.presses(page, "Next"),
            member.sees(await member.actor.submit_modal(form, {"names": "Gigan"})),
        ]
        monkeypatch.undo()
        assert all(reply.is_private and "NoneType" not in reply for reply in replies)
        references = [re.search("Reference (.*)", reply.text)[1] for reply in replies]
        assert references == [record.reference for record in caplog.records if record.exc_info]
        assert "Squirtle" in page


async def test_work_that_never_ends_still_gets_an_answer(club, member, monkeypatch):
    monkeypatch.setattr("kaijudex.discord_ui.framework.dispatcher._MAX_WORK_SECONDS", 0)
    monkeypatch.setattr(club.env.bot.dispatcher.workers.writes, "run", lambda *_: asyncio.Future())
    assert "taking too long" in await member.runs("monster learn", attack="slash")


async def test_a_reply_that_discord_rejects_is_followed_by_an_apology(sqlite_url):
    async with open_club(sqlite_url) as club:
        club.env.inject_error("POST", "/interactions/*/callback", status=400, code=50035, times=2)
        assert "Any change was saved" in await club.member.runs("monster learn", attack="slash")
        assert "Slash" in await club.member.runs("monster show")


@pytest.mark.parametrize("filler", ["*", "カ"])
async def test_the_longest_and_most_hostile_names_stay_plain_and_within_the_limits(manager, filler):
    def name(kind, number):
        return f"{HOSTILE}{kind}{number}".rjust(100, filler)

    homes = [name("c", n) for n in range(40)]
    rows = [[name("p", n), name("t", n % 60), *homes[: 1 + n % 40]] for n in range(120)]
    rows += [[name("q", n), name("t", n), name("x", n)] for n in range(60)]
    pokemon = ",".join(row[0] for row in rows[-58:])
    battle = [name("m", n) for n in range(40)] + ["Godzilla", "Mothra"] * 20
    seen = [await manager.runs("pokedex import", file="\n".join(map(",".join, rows)).encode())]
    texts = [seen[0].text]
    await manager.presses(seen[0], "Replace")
    for command, options in [
        ("battle", {"file": "\n".join(battle).encode()}),
        *[("battle", {"file": battle[0].encode()})] * 9,
        ("pokedex continent", {"name": homes[0]}),
        ("pokedex continent", {"name": HOSTILE * 100}),
        ("pokedex type", {"name": name("t", 39)}),
        ("pokedex pokemon", {"name": name("p", 39)}),
        ("pokedex world", {}),
        ("pokedex count", {"names": pokemon}),
        ("pokedex route", {"names": pokemon}),
        ("catch", {"continent": homes[0]}),
        ("monster create", {"name": HOSTILE[:32]}),
        ("monster learn", {"attack": "tornado"}),
        ("monster list", {}),
        ("monster fight", {}),
        ("history list", {}),
        ("history stats", {}),
        ("invasion start", {"size": 10}),
    ]:
        seen.append(await manager.runs(command, **options))
    seen.append(await manager.presses(seen[-1], "Defend"))
    assert len(await manager.is_offered("pokedex pokemon", "name", "")) == 25

    for text in texts + [reply.text for reply in seen]:
        assert not re.search(r"@everyone|(?<!\\)\]\(|https://|<@1>", text), text
