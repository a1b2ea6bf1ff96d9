"""Members who try anything. Commands come from what the bot registered, controls from replies."""

import re
from collections import Counter, deque
from dataclasses import dataclass, field

from discord import AppCommandOptionType as OptionType

from tests.support.stand_in import Call, Message, User
from tests.support.stand_in.payloads import Role
from tools.soak import errands, inputs
from tools.soak.checks import is_refusal

# In a careful server nobody does these, so that monsters there live long enough to grow, and
# invasions to be won.
_DESTRUCTIVE = re.compile(r"delete|reset|block|import\.a|undo|release|remove|forget|retreat")
_ERRAND_CHANCE = 0.3
_BUILDING_CHANCE = 0.7
_LOOKING_UP_CHANCE = 0.5
_POSTS_IN_SIGHT = 3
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


def _usable(controls):
    return [one for one in controls if "custom_id" in one and not one.get("disabled")]


def _pinged_by(body):
    return body.get("allowed_mentions", {}).get("users", [])


@dataclass
class Server:
    """What a server's members share."""

    id: int
    members: list[int]
    is_careful: bool
    builder: int | None
    """The manager who keeps changing the world, if one does."""
    replies: deque[Message] = field(default_factory=lambda: deque(maxlen=30))
    """The latest public ones that have controls."""
    calls: deque[Call] = field(default_factory=lambda: deque(maxlen=30))
    """The latest, since an announcement may come after the answer."""
    pings: dict[int, Message] = field(default_factory=dict)
    """By member, the message that they were last called to and have yet to look at."""
    tried: Counter = field(default_factory=Counter)


class Member:
    """Every call goes through the ledger, which waits for the answer."""

    def __init__(self, id, server, rng, discord, ledger):
        self._server, self._rng, self._discord = server, rng, discord
        self._ledger, self._id = ledger, id
        self._acting_as = self._partner = id
        self._errands = errands.EVERY_DAY + (
            errands.FOR_MANAGERS if self._who["is_manager"] else []
        )
        self._steps = deque(errands.SETTING_UP if id == server.members[0] else ())
        """The rest of the errand. A step that a kill cuts off is taken again in the next life."""
        self._replies = deque(maxlen=10)
        self._is_following_up = False

    @property
    def _who(self):
        is_manager = self._acting_as in self._server.members[:2]
        return {"user": self._acting_as, "server": self._server.id, "is_manager": is_manager}

    async def act(self):
        self._acting_as = self._id
        if not self._steps:
            self._steps.extend(self._choose_errand())
            self._partner = self._rng.choice([id for id in self._server.members if id != self._id])
        if self._steps:
            await self._take(self._steps[0])
            self._steps.popleft()
        else:
            await self._wander()

    def _choose_errand(self):
        """A builder favours the errands that have a step which has seldom been served."""
        rng, served = self._rng, self._ledger.served
        if self._id == self._server.builder and rng.random() < _BUILDING_CHANCE:
            rarest = (min(served[step.name] for step in one) for one in errands.FOR_BUILDERS)
            return rng.choices(errands.FOR_BUILDERS, [1 / (1 + n) ** 2 for n in rarest])[0]
        if not self._is_following_up and rng.random() < _ERRAND_CHANCE:
            return rng.choice(self._errands)
        return ()

    async def _take(self, step):
        if step.is_partners:
            self._acting_as = self._partner
        if step.name.startswith("/"):
            await self._run(step.name[1:], step.given)
            return
        for message in reversed([*self._posts_in_sight(), *list(self._replies)[-1:]]):
            for control in _usable(message.controls):
                if action_of(control) == step.name:
                    await self._use(message, control, step.given)
                    return

    def _posts_in_sight(self):
        follow_ups = (message for call in self._server.calls for message in call.follow_ups)
        announcements = [message for message in follow_ups if not message.is_private]
        return [*announcements, *self._discord.channel(self._server.id).posts[-_POSTS_IN_SIGHT:]]

    async def _wander(self):
        roll, server = self._rng.random(), self._server
        if self._is_following_up and roll < 0.9:
            messages = [self._replies[-1]]
        elif ping := server.pings.pop(self._who["user"], None):
            messages = [ping]
        elif roll < 0.3:
            messages = [*server.replies, *self._posts_in_sight()]
        else:
            messages = list(self._replies) if roll < 0.35 else []
        self._is_following_up = False
        controls = {
            action_of(control): (message, control)
            for message in self._rng.sample(messages, len(messages))
            for control in _usable(self._rng.sample(message.controls, len(message.controls)))
        }
        if action := self._choose(controls):
            await self._use(*controls[action])
        else:
            await self._run(self._choose(commands_in(self._discord.commands)))

    def _choose(self, names):
        """What has been tried least is likeliest, so that the walk reaches what is rare."""
        server = self._server
        names = [name for name in names if not (server.is_careful and _DESTRUCTIVE.search(name))]
        if not names:
            return None
        (name,) = self._rng.choices(names, [1 / (1 + server.tried[name]) for name in names])
        server.tried[name] += 1
        return name

    async def _run(self, name, given=None):
        """Makes up the options that are given as None. If none is given, it picks which to fill."""
        people = {errands.SELF: User(self._id), errands.PARTNER: User(self._partner)}
        values = {}
        for option in commands_in(self._discord.commands)[name]:
            key = option["name"]
            if given and given.get(key) is not None:
                values[key] = people.get(given[key], given[key])
            elif option.get("required") or (
                self._rng.random() < 0.5 if given is None else key in given
            ):
                values[key] = await self._value(name, option, values)
        call = await self._discord.command(name, **values, **self._who)
        await self._see(f"/{name}", call)
        if values.get("member") == errands.BYSTANDER and not is_refusal(call.answered.result()):
            await self._discord.deliver(call, self._discord.sockets[-1])  # As a resume may.

    async def _value(self, command, option, others):
        rng = self._rng
        choices = option.get("choices")
        if option.get("autocomplete"):
            typed = {option["name"]: rng.choice(["", "", "", "a", "pika", "🐉"])}
            call = await self._discord.autocomplete(
                command, option["name"], **others, **typed, **self._who
            )
            choices = (await self._ledger.send("autocomplete", call))["choices"]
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

    async def _use(self, message, control, typed=None):
        values = None
        if options := control.get("options"):
            count = self._rng.randint(control["min_values"], control["max_values"])
            values = [option["value"] for option in self._rng.sample(options, count)]
        call = await self._discord.click(control["custom_id"], values, on=message, **self._who)
        await self._see(action_of(control), call, typed)

    async def _fill_in(self, form, on, typed):
        fields = {}
        for box in (label["component"] for label in form["components"]):
            text = box.get("value", "")
            if self._rng.random() < 0.15 or (box["required"] and not text):
                text = self._rng.choice(inputs.LINES if box["style"] == 2 else inputs.NAMES)
            if action_of(form) == "sighting.answer" and self._rng.random() < _LOOKING_UP_CHANCE:
                text = self._ledger.species_sighted(int(form["custom_id"].split(":")[1])) or text
            if box["custom_id"] == "time_zone" and self._rng.random() < _LOOKING_UP_CHANCE:
                text = self._rng.choice(["Japan", "UTC+14", "UTC-12"])
            if typed is not None:
                text = typed.get(box["custom_id"], box.get("value", ""))
            fields[box["custom_id"]] = text[: box.get("max_length")]
        call = await self._discord.submit(form["custom_id"], fields, on=on, **self._who)
        await self._see(action_of(form), call)

    async def _see(self, name, call, typed=None):
        answer = await self._ledger.send(name, call)
        self._server.calls.append(call)
        if "custom_id" in answer:
            await self._fill_in(answer, call.clicked, typed)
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
