"""A simulated member whose every step, and the bot's answer to it, is printed."""

import re
from dataclasses import dataclass
from typing import Any

import discord
from simcord import ChannelHandle, InteractionResult, MemberActor, ResponseMessage

_DECORATION = re.compile(r"\*\*|`|\u200b|\\(?=\W|_)")


def say(who: str, what: str) -> None:
    print(f"\n{who} > {what}", flush=True)


def labels(message: ResponseMessage) -> list[str]:
    """The message's buttons."""
    items = (item for row in message.components for item in row["components"])
    return [item["label"] for item in items if "label" in item]


@dataclass(frozen=True)
class Player:
    member: MemberActor
    channel: ChannelHandle

    async def runs(self, command: str, **options: Any) -> ResponseMessage:
        shown = (value[0] if isinstance(value, tuple) else value for value in options.values())
        say(self.member.name, " ".join([f"/{command}", *map(str, shown)]))
        return self._show(await self.member.slash(self.channel, command, **options))

    async def presses(self, message: ResponseMessage, label: str) -> ResponseMessage:
        say(self.member.name, f"presses [{label}]")
        return self._show(await self.member.click(message, label=label))

    async def presses_briefly(self, message: ResponseMessage, label: str) -> ResponseMessage:
        """Prints only the first line of the answer, so that a run of strikes stays short."""
        answer = _answer(await self.member.click(message, label=label))
        news = _DECORATION.sub("", answer.embeds[0].description or "").partition("\n")[0]
        print(f"{self.member.name} > [{label}]  {news}".rstrip())
        return answer

    def _show(self, result: InteractionResult) -> ResponseMessage:
        message = _answer(result)
        self.reads(message)
        return message

    def reads(self, message: ResponseMessage) -> None:
        lines = self._lines(message.embeds[0])
        lines += [f"(attached: {file.filename})" for file in message.attachments]
        lines += (
            [" ".join(f"[{label}]" for label in buttons)] if (buttons := labels(message)) else []
        )
        lines += [f"(only {self.member.name} sees this)"] if message.ephemeral else []
        print("\n".join(f"  │ {line}".rstrip() for line in lines))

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
