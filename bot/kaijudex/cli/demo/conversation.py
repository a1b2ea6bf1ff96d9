"""A simulated member whose commands are printed, each with the bot's answer."""

import re
from dataclasses import dataclass
from typing import Any

import discord
from simcord import ChannelHandle, Env, InteractionResult, MemberActor, ResponseMessage

_DECORATION = re.compile(r"(?<!\\)\*|`|\u200b|\\(?=\W|_)")


def say(who: str, what: str) -> None:
    print(f"\n{who} > {what}", flush=True)


def labels(message: ResponseMessage, *actions: str) -> list[str]:
    """The message's buttons and menus, or only those for these actions."""
    items = (item for row in message.components for item in row["components"])
    return [
        item.get("label") or f"{item['placeholder']} ▾"
        for item in items
        if not actions or item["custom_id"].split(":")[0] in actions
    ]


def first_line(message: ResponseMessage) -> str:
    return _DECORATION.sub("", message.embeds[0].description or "").partition("\n")[0]


@dataclass(frozen=True)
class Player:
    env: Env
    member: MemberActor
    channel: ChannelHandle

    async def runs(self, command: str, **options: Any) -> ResponseMessage:
        shown = (value[0] if isinstance(value, tuple) else value for value in options.values())
        say(self.member.name, " ".join([f"/{command}", *map(str, shown)]))
        answer = _answer(await self.member.slash(self.channel, command, **options))
        self.reads(answer)
        return answer

    async def presses(self, message: ResponseMessage, label: str) -> ResponseMessage:
        """Prints nothing, since an invasion takes a few dozen presses."""
        return _answer(await self.member.click(message, label=label))

    def reads(self, message: ResponseMessage) -> None:
        lines = self._lines(message.embeds[0])
        extras = [f"[{label}]" for label in labels(message)]
        extras += [f"(shows {file.filename})" for file in message.attachments]
        for line in filter(None, [*lines, " ".join(extras)]):
            print(f"  │ {line}")

    def _lines(self, embed: discord.Embed) -> list[str]:
        fields = [
            f"{field.name}: {'; '.join(str(field.value).splitlines())}" for field in embed.fields
        ]
        text = "\n".join(filter(None, [embed.title, embed.description, *fields, embed.footer.text]))
        return re.sub(r"<t:\d+:R>", "in a day", _DECORATION.sub("", text)).splitlines()


def _answer(result: InteractionResult) -> ResponseMessage:
    if result.response is None:
        raise RuntimeError("the bot did not answer")
    return result.response
