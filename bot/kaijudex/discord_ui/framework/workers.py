"""The threads that keep database and file work off the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter
from typing import ParamSpec, TypeVar

from kaijudex.errors import Unavailable

P = ParamSpec("P")
T = TypeVar("T")

BUSY = "I am too busy right now, so I did nothing. Try again in a minute."
_LONGEST_WAIT_SECONDS = 30


class Lane:
    """A few threads with one queue, so that one kind of work cannot hold up another."""

    def __init__(self, name: str, threads: int) -> None:
        self._pool = ThreadPoolExecutor(threads, name)

    async def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        give_up_at = perf_counter() + _LONGEST_WAIT_SECONDS

        def start() -> T:
            if perf_counter() > give_up_at:
                raise Unavailable(BUSY)
            return work(*args, **kwargs)

        return await asyncio.get_running_loop().run_in_executor(self._pool, start)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)


class Workers:
    def __init__(self, *, is_sqlite: bool) -> None:
        self.reads = Lane("read", 2)
        # SQLite takes one writer at a time, and waiting in a queue is fairer than on its lock.
        self.writes = Lane("write", 1 if is_sqlite else 4)
        self.slow = Lane("slow", 2)
        """Pictures, searches and exports."""
        self.large_files = Lane("large-file", 1)
        self.large_downloads = asyncio.Semaphore(3)
        """Bounds the memory that waiting files take."""

    def close(self) -> None:
        for lane in (self.reads, self.writes, self.slow, self.large_files):
            lane.close()
