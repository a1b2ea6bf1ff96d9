"""What a release left on one engine: its database, and Discord's servers, members and messages."""

import json
import sqlite3
from contextlib import closing
from copy import deepcopy
from datetime import datetime, timedelta
from types import SimpleNamespace
from unittest import mock

import discord
import psycopg
from simcord import ResponseMessage
from simcord.backend.models import Message
from simcord.backend.serializers import message_payload
from sqlalchemy import make_url

from tests.support.club import Person, Seen
from tests.support.data import FIXTURES

_FORM_SUBMITTED = 5


class Recording:
    """A folder that tools/record_release.py wrote."""

    def __init__(self, name):
        self._folder = FIXTURES / "released" / name
        self.backup = self._folder / "database.kjbackup"
        self.posted = json.loads((self._folder / "discord.json").read_text(encoding="utf-8"))
        self.soon_after = datetime.fromisoformat(self.posted["time"]) + timedelta(minutes=1)

    def load_into(self, url):
        """Put the database at the URL, without migrating it."""
        statements = (self._folder / "database.sql").read_text(encoding="utf-8")
        if url.startswith("sqlite"):
            with closing(sqlite3.connect(make_url(url).database)) as db:
                db.executescript(statements)
        else:
            with psycopg.connect(url) as db:
                db.execute(statements)

    async def reopen(self, env):
        """The main server's people, the second server as `isles`, and each message by its name."""
        main, isles = (_reopen_server(env, ids) for ids in self.posted["servers"])
        messages = {name: self.repost(env, name) for name in self.posted["messages"]}
        await env.settle()
        return SimpleNamespace(**vars(main), isles=isles, **messages)

    def repost(self, env, name):
        """The message as it was recorded, whatever has been pressed on it since."""
        fields = deepcopy(self.posted["messages"][name])
        message = Message(author_id=env.backend.bot_user.id, **fields)
        env.backend.commit_message(message, broadcast=False)
        return Seen(env, ResponseMessage(env, message))

    async def submit_form(self, person, name, /, **typed):
        """simcord only submits a form that the running bot opened, so this goes under its API."""
        form = deepcopy(self.posted["forms"][name])
        for part in form["components"]:
            (box,) = part.get("components") or [part["component"]]
            box["value"] = typed.get(box["custom_id"], box.get("value"))
        source = {}
        if opened_from := form.pop("message", None):
            id = self.repost(person.env, opened_from).message.id
            backend = person.env.backend
            payload = message_payload(backend, backend.get_message(person.channel.id, id))
            source = {"source_message_id": id, "extra": {"message": payload}}
        submit = person.actor._dispatch_interaction
        return person.sees(await submit(_FORM_SUBMITTED, person.channel, form, **source))


def _reopen_server(env, ids):
    def with_id(name, create):
        with mock.patch.object(env.backend, "snowflake", return_value=ids[name]):
            return create(name)

    guild = env.create_guild("Released", id=ids["guild"])
    channel = with_id("channel", guild.create_text_channel)
    role = guild.create_role("Manager", permissions=discord.Permissions(manage_guild=True))
    people = {
        name: Person(env, guild.add_member(with_id(name, env.create_user), roles=roles), channel)
        for name, roles in (("member", []), ("friend", []), ("manager", [role]))
    }
    return SimpleNamespace(id=guild.id, **people)
