"""Pictures that a screen asks for. They are drawn off the event loop, and the latest are kept."""

import logging
from collections.abc import Callable
from typing import ParamSpec

from cachetools import LRUCache

from kaijudex.discord_ui.framework.workers import WorkerPool
from kaijudex.language import current_language
from kaijudex.pictures.art import Loader, art_from
from kaijudex.pictures.picture import Picture

log = logging.getLogger(__name__)

P = ParamSpec("P")

MAX_CACHED_BYTES = 4 * 1024 * 1024
_BYTES_AROUND_A_PICTURE = 2048


class Drawing:
    """A picture that is yet to be drawn. Its arguments are the cache's key, so they must hash."""

    def __init__(self, draw: Callable[P, Picture], *args: P.args, **kwargs: P.kwargs) -> None:
        self.key = (draw, args, *kwargs.items())
        self.draw: Callable[[], Picture] = lambda: draw(*args, **kwargs)


class PictureCache:
    """Holds a limited number of bytes, and drops the least recently used first."""

    def __init__(
        self, pool: WorkerPool, load_art: Loader, max_bytes: int = MAX_CACHED_BYTES
    ) -> None:
        self._pool = pool
        self._load_art = load_art
        self._pictures: LRUCache[object, Picture] = LRUCache(max_bytes, _size)

    async def get(self, drawing: Drawing | Picture | None, server_id: int) -> Picture | None:
        """None if it cannot be drawn, since a reply is whole without its picture."""
        if not isinstance(drawing, Drawing):
            return drawing
        key = (drawing.key, current_language())
        if picture := self._pictures.get(key):
            return picture
        try:
            picture = await self._pool.run_in_turn(
                server_id, art_from(self._load_art)(drawing.draw)
            )
        except Exception:
            log.exception("A picture could not be drawn")
            return None
        if _size(picture) <= self._pictures.maxsize:
            self._pictures[key] = picture
        return picture


def _size(picture: Picture) -> int:
    return len(picture.content) + _BYTES_AROUND_A_PICTURE
