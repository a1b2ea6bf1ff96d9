"""Members who try anything. Commands come from what the bot registered, controls from replies."""

import re
from collections import Counter, deque
from dataclasses import dataclass, field

from discord import AppCommandOptionType as OptionType

from kaijudex.rules.invasion.line import MONSTERS_PER_MEMBER
from kaijudex.rules.monster import MAX_ATTACKS
from tests.support.stand_in import Message, User
from tests.support.stand_in.payloads import Role
from tools.soak import inputs

# In a careful server nobody does these, so that monsters there live long enough to grow, and
# invasions to be won.
_DESTRUCTIVE = re.compile(r"delete|reset|block|import\.a|undo|release|remove|forget|retreat")
# Each takes too many right steps in a row for a random walk to finish.
_ACCEPT = ("/today", "trade.show", "trade.accept")
_IMPORT = ("/pokedex import", "import.apply")
_ONE_MONSTER = ("invasion.send", *["invasion.strike"] * MAX_ATTACKS)
_ERRANDS = (
    ("/monster trade", "trade.pick", "trade.pick", "trade.send"),
    ("/today", "fight.train"),
    ("/today", "sighting.name"),
    ("/today", "invasion.result", *_ONE_MONSTER * MONSTERS_PER_MEMBER),
)
_EVENTS_ON = {"daily": True, "hour": 0, "sightings": 6}
_ERRAND_CHANCE = 0.3
_LOOKING_UP_CHANCE = 0.5
_SUBCOMMANDS = (OptionType.subcommand.value, OptionType.subcommand_group.value)


def commands_in(definitions, above=""):
    """Each command that can be run, with its options."""
    found = {}
    for definition in definitions:
        name, options = above + definition["name"], definition.get("options", [])
        is_group = any(option["type"] in _SUBCOMMANDS for option in options)
        found |= commands_in(options, f"{name} ") if is_group else {name: options}
    return found


def action_of(control):
    return control["custom_id"].partition(":")[0]


def _pinged_by(body):
    return body.get("allowed_mentions", {}).get("users", [])


@dataclass
class Server:
    """What a server's members share."""

    id: int
    members: list[int]
    is_careful: bool
    was_set_up: bool = False
    replies: deque[Message] = field(default_factory=lambda: deque(maxlen=30))
    """The latest public ones that have controls."""
    pings: dict[int, Message] = field(default_factory=dict)
    """By member, the message that they were last called to and have yet to look at."""
    offered_to: set[int] = field(default_factory=set)
    """Those who have yet to look at an offer to trade."""
    tried: Counter = field(default_factory=Counter)


class Member:
    """Every call goes through the ledger, which waits for the answer."""

    def __init__(self, id, server, rng, discord, ledger):
        self._server, self._rng, self._discord = server, rng, discord
        self._send, self._look_up = ledger.send, ledger.species_sighted
        self._who = {"user": id, "server": server.id, "is_manager": id in server.members[:2]}
        may_import = self._who["is_manager"] and not server.is_careful
        self._errands = [*_ERRANDS, _IMPORT] if may_import else _ERRANDS
        self._replies = deque(maxlen=10)
        self._is_following_up = False

    async def act(self):
        if self._who["is_manager"] and not self._server.was_set_up:
            await self._run_errand("/help", "welcome.every_day")
            call = await self._discord.command("manage settings", **_EVENTS_ON, **self._who)
            await self._see("/manage settings", call)
            self._server.was_set_up = True
        if self._who["user"] in self._server.offered_to:
            self._server.offered_to.remove(self._who["user"])
            await self._run_errand(*_ACCEPT)
            return
        if not self._is_following_up and self._rng.random() < _ERRAND_CHANCE:
            await self._run_errand(*self._rng.choice(self._errands))
            return
        roll, server = self._rng.random(), self._server
        if self._is_following_up and roll < 0.9:
            messages = [self._replies[-1]]
        elif ping := server.pings.pop(self._who["user"], None):
            messages = [ping]
        elif roll < 0.3:
            messages = [*server.replies, *self._discord.channel(server.id).posts[-1:]]
        else:
            messages = list(self._replies) if roll < 0.35 else []
        self._is_following_up = False
        controls = {
            action_of(control): (message, control)
            for message in self._rng.sample(messages, len(messages))
            for control in self._rng.sample(message.controls, len(message.controls))
            if "custom_id" in control and not control.get("disabled")
        }
        if action := self._choose(controls):
            await self._use(*controls[action])
        else:
            commands = commands_in(self._discord.commands)
            name = self._choose(commands)
            await self._run(name, commands[name])

    async def _run_errand(self, command, *actions):
        """A step is skipped if the last reply lacks its control."""
        await self._run(command[1:], commands_in(self._discord.commands)[command[1:]])
        for action in actions:
            message = self._replies[-1] if self._is_following_up else None
            controls = [c for c in message.controls if "custom_id" in c] if message else []
            control = next((c for c in controls if action_of(c) == action), None)
            if control:
                self._is_following_up = False
                await self._use(message, control)

    def _choose(self, names):
        """What has been tried least is likeliest, so that the walk reaches what is rare."""
        server = self._server
        names = [name for name in names if not (server.is_careful and _DESTRUCTIVE.search(name))]
        if not names:
            return None
        (name,) = self._rng.choices(names, [1 / (1 + server.tried[name]) for name in names])
        server.tried[name] += 1
        return name

    async def _run(self, name, options):
        values = {}
        for option in options:
            if option.get("required") or self._rng.random() < 0.5:
                values[option["name"]] = await self._value(name, option, values)
        await self._see(f"/{name}", await self._discord.command(name, **values, **self._who))

    async def _value(self, command, option, others):
        rng = self._rng
        choices = option.get("choices")
        if option.get("autocomplete"):
            typed = {option["name"]: rng.choice(["", "", "", "a", "pika", "🐉"])}
            call = await self._discord.autocomplete(
                command, option["name"], **others, **typed, **self._who
            )
            choices = (await self._send("autocomplete", call))["choices"]
            if choices and option["type"] == OptionType.string.value and rng.random() < 0.2:
                return rng.choice(choices)["name"]  # As Discord's apps sometimes do.
        if choices and (not option.get("autocomplete") or rng.random() < 0.9):
            return rng.choice(choices)["value"]
        match OptionType(option["type"]):
            case OptionType.integer:
                least, most = option.get("min_value", -1), option.get("max_value", 2**53 - 1)
                return rng.choice([least, least, least + 1, min(least + 3, most), most])
            case OptionType.boolean:
                return rng.random() < 0.7
            case OptionType.user:
                return User(rng.choice(self._server.members), is_bot=rng.random() < 0.03)
            case OptionType.role:  # @everyone, or one that has been deleted.
                return Role(self._server.id + rng.randrange(2))
            case OptionType.attachment:
                return inputs.file_for(command, rng)
        return rng.choice(inputs.NAMES)[: option.get("max_length")]

    async def _use(self, message, control):
        values = None
        if options := control.get("options"):
            count = self._rng.randint(control["min_values"], control["max_values"])
            values = [option["value"] for option in self._rng.sample(options, count)]
        call = await self._discord.click(control["custom_id"], values, on=message, **self._who)
        await self._see(action_of(control), call)
        if action_of(control) == "trade.send":  # The proposer leaves it to the partner.
            self._server.offered_to.add(int(control["custom_id"].split(":")[1]))
            self._is_following_up = False

    async def _fill_in(self, form, on):
        fields = {}
        for box in (label["component"] for label in form["components"]):
            text = box.get("value", "")
            if self._rng.random() < 0.15 or (box["required"] and not text):
                text = self._rng.choice(inputs.LINES if box["style"] == 2 else inputs.NAMES)
            if action_of(form) == "sighting.answer" and self._rng.random() < _LOOKING_UP_CHANCE:
                text = self._look_up(int(form["custom_id"].split(":")[1])) or text
            if box["custom_id"] == "time_zone" and self._rng.random() < _LOOKING_UP_CHANCE:
                text = self._rng.choice(["Japan", "UTC+14", "UTC-12"])
            fields[box["custom_id"]] = text[: box.get("max_length")]
        call = await self._discord.submit(form["custom_id"], fields, on=on, **self._who)
        await self._see(action_of(form), call)

    async def _see(self, name, call):
        answer = await self._send(name, call)
        if "custom_id" in answer:
            await self._fill_in(answer, call.clicked)
            return
        for message in call.shown:
            # After a refusal, a member does not keep on at the same message.
            if message.controls and (message is not call.clicked or not call.follow_ups):
                pinged = [u for m in call.messages for u in _pinged_by(m)]
                self._server.pings |= dict.fromkeys(map(int, pinged), message)
                self._replies.append(message)
                self._is_following_up = not pinged
                if not message.is_private and message not in self._server.replies:
                    self._server.replies.append(message)
