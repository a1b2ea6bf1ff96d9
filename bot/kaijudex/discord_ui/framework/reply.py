"""A handler's answer, as a value."""

import io
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import discord

Row = Sequence[discord.ui.Item[Any]]


class File(NamedTuple):
    name: str
    data: bytes
    alt_text: str | None = None


@dataclass(frozen=True)
class Reply:
    embed: discord.Embed
    rows: Sequence[Row] = ()
    files: Sequence[File] = ()
    ping: int | None = None
    """The one user to notify. Nothing else in a message ever notifies anyone."""
    force_private: bool = False
    """Goes privately as a new message, wherever the handler's replies usually go."""
    announcement: "Reply | None" = None
    """A public message that follows a private one."""
    then: Callable[[int | None], Awaitable[None]] | None = None
    """Work for after the member has their answer. It is given the message's id, if known."""

    def view(self) -> discord.ui.View:
        view = discord.ui.View(timeout=None)
        for number, row in enumerate(filter(None, self.rows)):
            for item in row:
                item.row = number
                view.add_item(item)
        view.stop()  # Clicks are routed by their id alone, so discord.py need not keep the view.
        return view

    def as_new_message(self) -> dict[str, Any]:
        message: dict[str, Any] = {"embed": self.embed}
        if any(self.rows):
            message["view"] = self.view()
        if self.files:
            message["files"] = self._attachments()
        return message | self.as_ping()

    def as_ping(self) -> dict[str, Any]:
        if not self.ping:
            return {}
        allowed = discord.AllowedMentions(users=[discord.Object(self.ping)])
        return {"content": f"<@{self.ping}>", "allowed_mentions": allowed}

    def as_edit(self) -> dict[str, Any]:
        """Every part is given, so that nothing of the old message stays."""
        view = self.view() if any(self.rows) else None
        return {
            "content": None,
            "embed": self.embed,
            "view": view,
            "attachments": self._attachments(),
        }

    def _attachments(self) -> list[discord.File]:
        return [
            discord.File(io.BytesIO(file.data), file.name, description=file.alt_text)
            for file in self.files
        ]
