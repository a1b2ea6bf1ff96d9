"""A simulated Discord server with the real bot in it. simcord enforces Discord's limits."""

from contextlib import asynccontextmanager

import discord
import simcord

from kaijudex.discord_ui import create_bot
from kaijudex.settings import Settings
from tests.support.payload_rules import PayloadRules


class Seen:
    """A message of the bot's, as it stands whenever it is looked at."""

    def __init__(self, env, message, result=None):
        self.env, self.message, self.result = env, message, result

    @property
    def text(self):
        (embed,) = self.message.embeds
        fields = (f"{field.name}: {field.value}" for field in embed.fields)
        parts = [embed.title, embed.description, *fields, embed.footer.text]
        return "\n".join(filter(None, parts)).replace("\u00a0", " ")

    @property
    def is_private(self):
        return self.message.ephemeral

    @property
    def controls(self):
        return [item for row in self.message.components for item in row["components"]]

    @property
    def buttons(self):
        return [
            item["label"] for item in self.controls if "label" in item and not item.get("disabled")
        ]

    @property
    def files(self):
        return {
            file.filename: self.env.backend.cdn.get(file.url) for file in self.message.attachments
        }

    @property
    def followup(self):
        return Seen(self.env, self.result.followups[-1])

    def __contains__(self, text):
        return text in self.text

    def __repr__(self):
        return f"{self.text!r} {self.buttons}"


class Person:
    def __init__(self, env, actor, channel):
        self.env, self.actor, self.channel, self.id = env, actor, channel, actor.id

    async def runs(self, command, **options):
        """Bytes as an option's value are an attached file."""
        options = {k: ("file.txt", v) if isinstance(v, bytes) else v for k, v in options.items()}
        return self.sees(await self.actor.slash(self.channel, command, **options))

    async def presses(self, seen, label):
        button = next(item for item in seen.controls if item.get("label") == label)
        return self.sees(await self.actor.click(seen.message, custom_id=button["custom_id"]))

    async def picks(self, seen, prompt, *labels):
        menu = next(item for item in seen.controls if item.get("placeholder") == prompt)
        values = {option["label"]: option["value"] for option in menu["options"]}
        chosen = [values[label] for label in labels]
        return self.sees(await self.actor.select(seen.message, chosen, custom_id=menu["custom_id"]))

    async def forges(self, seen, custom_id):
        """Press a button with any id, as if that message carried it."""
        button = {"type": 2, "style": 2, "label": "Forged", "custom_id": custom_id}
        stored = self.env.backend.messages[self.channel.id][seen.message.id]
        stored.components = [{"type": 1, "components": [button]}]
        return await self.presses(seen, "Forged")

    async def is_offered(self, command, option, typed, **others):
        choices = await self.actor.autocomplete(self.channel, command, option, typed, **others)
        return [choice["value"] for choice in choices]

    def sees(self, result):
        """A form is given as it is, ready to submit."""
        assert result.acknowledged
        if result.modal:
            return result
        return Seen(self.env, result.response or result.followups[0], result)


class Club:
    def __init__(self, env, settings, locales, guild=None):
        self.env, self.settings, self.locales = env, settings, locales
        self.guild = guild or env.create_guild("Monster Island")
        self.channel = self.guild.create_text_channel("kaiju")
        self.role = self.guild.create_role(
            "Manager", permissions=discord.Permissions(manage_guild=True)
        )
        self.member, self.friend = self.join("member"), self.join("friend")
        self.manager = self.join("manager", self.role)

    def join(self, name, *roles, locale=None):
        actor = self.guild.add_member(self.env.create_user(name), roles=list(roles))
        self.locales[actor.id] = locale
        return Person(self.env, actor, self.channel)

    def posts(self, title="", channel=None):
        """The bot's cards in a channel, oldest first, that have this in their title."""
        stored = self.env.backend.messages.get((channel or self.channel).id, {}).values()
        cards = (one for one in stored if one.embeds and title in one.embeds[0].get("title", ""))
        return [Seen(self.env, simcord.ResponseMessage(self.env, one)) for one in cards]

    def unhide(self, name):
        """Let everyone see a command, as a server's admins can."""
        id = int(self.env.backend.find_command(name, None)["id"])
        self.guild.set_command_permissions(id, {self.guild.default_role: True})

    async def restart(self):
        old = self.env.bot
        await self.env.restart_bot(_seeded_bot(self.settings, self.locales))
        old.dispatcher.close()


def _seeded_bot(settings, locales):
    bot = create_bot(settings)
    bot.dispatcher.rng.seed(7)
    dispatch = bot.dispatch

    def dispatch_with_locale(event, *args, **kwargs):
        """simcord gives every member's Discord the same language."""
        if event == "interaction" and (locale := locales.get(args[0].user.id)):
            args[0].locale = discord.Locale(locale)
        dispatch(event, *args, **kwargs)

    bot._connection.dispatch = dispatch_with_locale
    return bot


class _PatientEnv(simcord.Env):
    async def _settle_internal(self, timeout=None, **options):  # noqa: ASYNC109
        """simcord gives a start five seconds, too few for a daily backup on a slow machine."""
        await super()._settle_internal(**options)


@asynccontextmanager
async def open_club(url, *, at=None, backups_kept=0, **settings):
    settings, locales = Settings(database_url=url, backups_kept=backups_kept, **settings), {}
    # Not `simcord.run`, which must end in the task that began it, as a fixture does not.
    env = _PatientEnv(_seeded_bot(settings, locales), settle_timeout=60)
    if at:  # Before the start, or the bot's schedule would make up every round in between.
        env.backend.advance_clock((at - env.now()).total_seconds())
    await env.start()
    try:
        guild = env.create_guild("Monster Island")
        await env.settle()  # It has no channel yet, so tests begin without the welcome.
        yield Club(env, settings, locales, guild)
    finally:
        await env.shutdown()
        env.bot.dispatcher.close()
    env.raise_errors()
    rules = PayloadRules()
    for request in env.http_requests:
        rules.check(request.path, request.json)
    assert not rules.faults, rules.faults
