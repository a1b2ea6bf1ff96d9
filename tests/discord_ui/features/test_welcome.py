"""The first day: the welcome, Play here every day, and the role that is pinged."""

from datetime import timedelta

import discord
import pytest
from simcord.backend.serializers import guild_create_payload
from sqlalchemy import update

from kaijudex_db.models import DatabaseId, Server
from tests.support.club import Club, open_club
from tests.support.data import NOON

EVERY_DAY = "Play here every day"


@pytest.fixture
async def club(sqlite_url):
    async with open_club(sqlite_url, at=NOON) as club:
        yield club


def welcomes(club):
    return club.posts("The space monsters are coming")


async def invite(club):
    other = Club(club.env, club.settings, club.locales)
    await club.env.settle()
    return other


def joined(club, ago):
    """Changes when the bot joined, which it learns at its next start."""
    backend = club.env.backend
    me = backend.guilds[club.guild.id].members[backend.bot_user.id]
    me.joined_at = (club.env.now() - ago).isoformat()


def change_rows(club, *statements):
    with club.env.bot.dispatcher.store.writing_unlocked() as db:
        for statement in statements:
            db.execute(statement)


async def play_every_day(club, zone="UTC", screen=None):
    form = await club.manager.presses(screen or await club.manager.runs("help"), EVERY_DAY)
    return club.manager.sees(await club.manager.actor.submit_modal(form, {"time_zone": zone}))


async def test_each_invitation_has_one_welcome_and_a_restart_has_none(club):
    new = await invite(club)
    (welcome,) = welcomes(new)
    assert welcome.buttons == ["Start playing", EVERY_DAY]
    assert "Your day" in await new.member.presses(welcome, "Start playing")
    assert "Manage Server" in await new.member.presses(welcome, EVERY_DAY)
    backend = club.env.backend  # As at a reconnection.
    backend.emit("GUILD_CREATE", guild_create_payload(backend, backend.guilds[new.guild.id]))
    await club.env.settle()
    await club.restart()
    assert len(welcomes(new)) == 1
    assert club.env.bot.activity.name == "/today"

    await club.env.advance_time(5)
    joined(new, ago=timedelta(0))  # It was removed and invited again while it was off.
    await club.restart()
    assert len(welcomes(new)) == 2


@pytest.mark.parametrize(("days", "was_in_use", "expected"), [(1, 0, 1), (8, 0, 0), (1, 1, 0)])
async def test_a_first_start_welcomes_recent_invitations_unless_it_is_an_upgrade(
    club, days, was_in_use, expected
):
    change_rows(club, update(DatabaseId).values(welcomes_from=None), Server.__table__.delete())
    if was_in_use:  # By another server: one that never played has no row.
        change_rows(club, Server.__table__.insert().values(id=5))
    joined(club, ago=timedelta(days=days))
    await club.restart()
    assert len(welcomes(club)) == expected


async def test_it_goes_to_the_system_channel_or_else_the_first_open_one_or_nowhere(club):
    expected = []
    for closed, welcomed in (("", "system"), ("system first", "second"), ("all", None)):
        guild = club.env.create_guild()
        made = {}
        for name in ("first", "second", "system"):
            is_closed = closed == "all" or name in closed
            deny = discord.PermissionOverwrite(send_messages=not is_closed)
            made[name] = guild.create_text_channel(name, overwrites={guild.default_role: deny})
        club.env.backend.edit_guild(guild.id, {"system_channel_id": made["system"].id})
        await club.env.settle()
        expected += [f"/channels/{made[welcomed].id}/messages"] if welcomed else []
    assert [one.path for one in club.env.http_requests if "/channels/" in one.path] == expected


async def test_it_is_in_the_servers_language(club):
    channel = club.env.create_guild(preferred_locale="fr").create_text_channel("salon")
    await club.env.settle()
    assert club.posts(channel=channel)[0].buttons == ["Commencer à jouer", "Jouer ici chaque jour"]


async def test_one_button_starts_the_shared_game_before_its_hour(club):
    club = await invite(club)
    (welcome,) = welcomes(club)
    assert "No time zone is called" in await play_every_day(club, "Atlantis", welcome)
    assert not club.posts("Daily invasion")

    other_form = await club.manager.presses(welcome, EVERY_DAY)
    assert "starts now" in await play_every_day(club, "Lisbon", welcome)
    again = await club.manager.actor.submit_modal(other_form, {"time_zone": "Japan"})
    assert "on already" in club.manager.sees(again)
    assert "on already" in await club.manager.presses(welcome, EVERY_DAY)
    assert len(club.posts("Daily invasion")) == len(club.posts("wild creature")) == 1
    shown = await club.manager.runs("manage settings")
    for setting in ("daily: on", "hour: 18", "Europe/Lisbon", "sightings: 2"):
        assert setting in shown


async def test_the_button_brings_no_second_invasion_in_a_day_in_any_zone(club):
    await play_every_day(club)
    for zone in ("UTC", "UTC+14", "UTC-12"):
        await club.manager.runs("manage settings", daily=False)
        assert "had today's invasion" in await play_every_day(club, zone)
        await club.env.advance_time(46)
    assert len(club.posts("Daily invasion")) == 1


async def test_only_a_manager_is_offered_it_and_only_while_it_is_off(club):
    async def offered(person):
        return [EVERY_DAY in (await person.runs(name)).buttons for name in ("help", "today")]

    assert (await offered(club.member), await offered(club.manager)) == ([False] * 2, [True] * 2)
    await club.manager.runs("manage settings", sightings=5)
    await play_every_day(club)
    assert await offered(club.manager) == [False] * 2
    assert "sightings: 5" in await club.manager.runs("manage settings")


async def test_it_is_refused_where_the_bot_may_not_post(club):
    deny = {club.guild.default_role: discord.PermissionOverwrite(embed_links=False)}
    club.manager.channel = club.guild.create_text_channel("plain", overwrites=deny)
    assert "Embed Links" in await club.manager.presses(await club.manager.runs("help"), EVERY_DAY)


@pytest.mark.parametrize(
    ("kind", "warning"),
    [("fine", ""), ("everyone", ""), ("deleted", "was deleted"), ("closed", "may not ping")],
)
async def test_the_daily_post_pings_the_role_if_it_can_and_is_made_anyway(club, kind, warning):
    deny = {club.guild.default_role: discord.PermissionOverwrite(mention_everyone=False)}
    club.channel = club.manager.channel = club.guild.create_text_channel("home", overwrites=deny)
    role = club.guild.create_role("Defenders", mentionable=kind != "closed")
    await club.manager.runs("manage settings", role=role)
    if kind == "everyone":
        await club.manager.runs("manage settings", role=club.guild.default_role)
    if kind == "deleted":
        club.env.backend.delete_role(club.guild.id, role.id)
    await play_every_day(club)

    sent = [one.json for one in club.env.http_requests if "/channels/" in one.path]
    pings = [(one["content"], one["allowed_mentions"]) for one in sent if one.get("content")]
    ping = (f"<@&{role.id}>", {"roles": [role.id], "parse": []})
    assert pings == ([ping] if kind == "fine" else [])
    assert len(club.posts("Daily invasion")) == 1
    shown = await club.manager.runs("manage settings")
    assert warning in shown
    assert ("⚠️" in shown, "role: off" in shown) == (bool(warning), kind == "everyone")
