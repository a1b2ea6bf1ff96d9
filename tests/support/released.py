"""Discord as release a4c9a8d left it: its servers, members and messages, with the same ids."""

import json
from copy import deepcopy
from datetime import datetime
from unittest import mock

import discord
from simcord import ResponseMessage
from simcord.backend.models import Message

from tests.support.club import Person, Seen
from tests.support.data import FIXTURES

RELEASED = FIXTURES / "released"
POSTED = json.loads((RELEASED / "discord.json").read_text(encoding="utf-8"))
_FORM_SUBMITTED = 5


class ReleasedServer:
    def __init__(self, env, ids):
        def with_id(name, create):
            with mock.patch.object(env.backend, "snowflake", return_value=ids[name]):
                return create(name)

        guild = env.create_guild("Released", id=ids["guild"])
        channel = with_id("channel", guild.create_text_channel)
        role = guild.create_role("Manager", permissions=discord.Permissions(manage_guild=True))
        self.member, self.friend, self.manager = (
            Person(env, guild.add_member(with_id(name, env.create_user), roles=roles), channel)
            for name, roles in (("member", []), ("friend", []), ("manager", [role]))
        )


async def reopen(env):
    """Returns the two servers and the messages by name, a minute after the last was posted."""
    servers = [ReleasedServer(env, ids) for ids in POSTED["servers"]]
    passed = datetime.fromisoformat(POSTED["time"]) - env.now()
    env.backend.advance_clock(passed.total_seconds() + 60)
    messages = {}
    for name, fields in deepcopy(POSTED["messages"]).items():
        message = Message(author_id=env.backend.bot_user.id, **fields)
        env.backend.commit_message(message, broadcast=False)
        messages[name] = Seen(env, ResponseMessage(env, message))
    await env.settle()
    return servers, messages


async def submit_form(person, text):
    """simcord can only submit a form that the running bot opened, so this goes under its API."""
    form = deepcopy(POSTED["form"])
    form["components"][0]["components"][0]["value"] = text
    result = await person.actor._dispatch_interaction(_FORM_SUBMITTED, person.channel, form)
    return person.sees(result)
