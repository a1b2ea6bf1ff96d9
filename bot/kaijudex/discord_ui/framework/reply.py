"""A handler's answer, as a value."""

import io
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, ParamSpec

import discord

from kaijudex.discord_ui.framework.text import clip
from kaijudex.language import current_language
from kaijudex.pictures.canvas import MAX_ALT_TEXT_LENGTH, Picture

P = ParamSpec("P")
Row = Sequence[discord.ui.Item[Any]]


class Drawing:
    """A picture that is yet to be drawn. Its arguments are the cache's key, so they must hash."""

    def __init__(self, draw: Callable[P, Picture], *args: P.args, **kwargs: P.kwargs) -> None:
        self.key = (draw, args, *kwargs.items())
        self.draw: Callable[[], Picture] = lambda: draw(*args, **kwargs)


class File(NamedTuple):
    name: str
    data: bytes
    alt_text: str = ""


@dataclass(frozen=True)
class Reply:
    """What a screen makes. The dispatcher finishes and delivers it."""

    embed: discord.Embed
    rows: Sequence[Row] = ()
    files: Sequence[File] = ()
    image: Drawing | None = None
    image_name: str = "picture.png"
    thumbnail: Drawing | str | None = None
    """Text is an address, which only Discord fetches."""
    pictures: Sequence[File] = ()
    """The image and the thumbnail, once the framework has drawn them."""
    ping: int | None = None
    """The one user to notify."""
    ping_role: int | None = None
    """Or else the one role. Nothing else in a message ever notifies anyone."""
    force_private: bool = False
    """Goes privately as a new message, wherever the handler's replies usually go."""
    announcement: "Reply | None" = None
    """A public message that follows a private one."""
    then: Callable[[int | None], Awaitable[None]] | None = None
    """Work for after the member has their answer. It is given the message's id, if known."""
    language: str = field(default_factory=current_language)
    """The one that it was written in. Its pictures and names follow."""

    def without_pictures(self) -> "Reply":
        embed = self.embed.copy().set_image(url=None).set_thumbnail(url=None)
        return replace(self, embed=embed, image=None, thumbnail=None, pictures=())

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
        if self.files or self.pictures:
            message["files"] = self._attachments()
        return message | self.as_ping()

    def as_ping(self) -> dict[str, Any]:
        if self.ping_role:
            allowed = discord.AllowedMentions(roles=[discord.Object(self.ping_role)])
            return {"content": f"<@&{self.ping_role}>", "allowed_mentions": allowed}
        if not self.ping:
            return {}
        allowed = discord.AllowedMentions(users=[discord.Object(self.ping)])
        return {"content": f"<@{self.ping}>", "allowed_mentions": allowed}

    def as_edit(self) -> dict[str, Any]:
        """Returns an edit's arguments. All are given, so nothing of the old message stays."""
        view = self.view() if any(self.rows) else None
        files = self._attachments()
        return {"content": None, "embed": self.embed, "view": view, "attachments": files}

    def _attachments(self) -> list[discord.File]:
        return [
            discord.File(
                io.BytesIO(file.data),
                file.name,
                description=clip(file.alt_text, MAX_ALT_TEXT_LENGTH) or None,
            )
            for file in (*self.files, *self.pictures)
        ]
