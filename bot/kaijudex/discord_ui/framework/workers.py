"""The threads that keep database and file work off the event loop."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from contextvars import copy_context
from time import perf_counter
from typing import ParamSpec, TypeVar
from weakref import WeakValueDictionary

from kaijudex.errors import unavailable
from kaijudex.language import lazy

P = ParamSpec("P")
T = TypeVar("T")

BUSY = lazy("I am too busy right now, so I did nothing. Try again in a minute.")
_MAX_WAIT_SECONDS = 30
_MAX_SECONDS_BEHIND_WRITES = 0.25


class Turns:
    """A few places, of which a server holds or queues for one at a time.

    However much one server asks for, another then waits for one piece of its work at most.
    """

    def __init__(self, places: int) -> None:
        self._places = asyncio.Semaphore(places)
        self._servers: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def take(self, server_id: int) -> AsyncIterator[None]:
        give_up_at = perf_counter() + _MAX_WAIT_SECONDS
        async with self._servers.setdefault(server_id, asyncio.Lock()), self._places:
            _check_not_after(give_up_at)
            yield


class WorkerPool:
    """A few threads with one queue, so that one kind of work cannot hold up another."""

    def __init__(self, name: str, threads: int) -> None:
        self._pool = ThreadPoolExecutor(threads, name)
        self._turns = Turns(threads)

    async def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        give_up_at = perf_counter() + _MAX_WAIT_SECONDS
        context = copy_context()  # It holds the reader's language.

        def start() -> T:
            _check_not_after(give_up_at)
            return work(*args, **kwargs)

        return await self._execute(lambda: context.run(start))

    async def run_in_turn(
        self, server_id: int, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        async with self._turns.take(server_id):
            return await self.run(work, *args, **kwargs)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    async def _execute(self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._pool.submit(work))


class ReadPool(WorkerPool):
    """Reads on the writer's thread, and on its own only when the writer is held up.

    sqlite3 lets go of Python's lock at every row. Threads that query at the same time then spend
    more on handing it back and forth than on their queries.
    """

    def __init__(self, writes: WorkerPool) -> None:
        super().__init__("read", 2)
        self._writer = writes._pool

    async def _execute(self, work: Callable[[], T]) -> T:
        queued = self._writer.submit(work)
        answer = asyncio.wrap_future(queued)
        await asyncio.wait([answer], timeout=_MAX_SECONDS_BEHIND_WRITES)
        if not answer.done() and queued.cancel():  # Only work that has not begun can be.
            return await super()._execute(work)
        return await answer


class Workers:
    """A pool for each kind of work."""

    def __init__(self, *, is_sqlite: bool) -> None:
        # SQLite takes one writer at a time, and waiting in a queue is fairer than on its lock.
        self.writes = WorkerPool("write", 1 if is_sqlite else 4)
        self.reads = ReadPool(self.writes) if is_sqlite else WorkerPool("read", 2)
        self.pictures = WorkerPool("picture", 1)
        self.small_files = WorkerPool("parse", 1)
        self.slow = WorkerPool("slow", 2)
        """Exports, imports and other work that grows with a server's data."""
        self.processes = WorkerPool("process", 1)
        """Each thread waits for a separate process."""
        self.large_downloads = Turns(3)
        """Bounds the memory that waiting files take."""

    def close(self) -> None:
        for pool in vars(self).values():
            if isinstance(pool, WorkerPool):
                pool.close()


def _check_not_after(give_up_at: float) -> None:
    if perf_counter() > give_up_at:
        raise unavailable(BUSY)
