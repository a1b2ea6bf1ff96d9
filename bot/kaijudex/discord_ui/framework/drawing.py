"""Pictures that a screen asks for. They are drawn off the event loop, and the latest are kept."""

import logging
from collections import OrderedDict
from collections.abc import Callable
from typing import ParamSpec

from kaijudex.discord_ui.framework.workers import WorkerPool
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

    def __init__(self, pool: WorkerPool, max_bytes: int = MAX_CACHED_BYTES) -> None:
        self._pool = pool
        self._max_bytes = max_bytes
        self._pictures: OrderedDict[object, Picture] = OrderedDict()
        self.bytes_held = 0

    async def get(self, drawing: Drawing, server_id: int) -> Picture | None:
        """None if it cannot be drawn, since a reply is whole without its picture."""
        if picture := self._pictures.get(drawing.key):
            self._pictures.move_to_end(drawing.key)
            return picture
        try:
            picture = await self._pool.run_in_turn(server_id, drawing.draw)
        except Exception:
            log.exception("A picture could not be drawn")
            return None
        if self._pictures.setdefault(drawing.key, picture) is picture:
            self.bytes_held += _size(picture)
        while self.bytes_held > self._max_bytes:
            self.bytes_held -= _size(self._pictures.popitem(last=False)[1])
        return picture


def _size(picture: Picture) -> int:
    return len(picture.png) + _BYTES_AROUND_A_PICTURE
