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
_MAX_WAIT_SECONDS = 30


class WorkerPool:
    """A few threads with one queue, so that one kind of work cannot hold up another."""

    def __init__(self, name: str, threads: int) -> None:
        self._pool = ThreadPoolExecutor(threads, name)

    async def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        give_up_at = perf_counter() + _MAX_WAIT_SECONDS

        def start() -> T:
            if perf_counter() > give_up_at:
                raise Unavailable(BUSY)
            return work(*args, **kwargs)

        return await asyncio.get_running_loop().run_in_executor(self._pool, start)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)


class Workers:
    def __init__(self, *, is_sqlite: bool) -> None:
        self.reads = WorkerPool("read", 2)
        # SQLite takes one writer at a time, and waiting in a queue is fairer than on its lock.
        self.writes = WorkerPool("write", 1 if is_sqlite else 4)
        self.slow = WorkerPool("slow", 2)
        """Pictures, searches and exports."""
        self.large_files = WorkerPool("large-file", 1)
        self.large_downloads = asyncio.Semaphore(3)
        """Bounds the memory that waiting files take."""

    def close(self) -> None:
        for pool in (self.reads, self.writes, self.slow, self.large_files):
            pool.close()
