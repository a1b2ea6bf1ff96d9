"""The threads that keep work off the event loop, and the turns that share them fairly."""

import asyncio
import math
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from contextvars import copy_context
from functools import partial
from time import perf_counter
from typing import ParamSpec, TypeVar, cast
from weakref import WeakValueDictionary

from kaijudex.errors import IS_HURRIED, WorldNotLoaded, unavailable
from kaijudex.formats.limits import MIB
from kaijudex.language import lazy

P = ParamSpec("P")
T = TypeVar("T")
_WorldLoader = Callable[[int], Awaitable[None]]

BUSY = lazy("I am too busy right now, so I did nothing. Try again in a minute.")
DIRECT_MESSAGES = -1
"""In place of a server's id. Anyone can send them, so together they take one server's turn."""

_MAX_WAIT_SECONDS = 30
_SECONDS_HELD_UP = 0.25
_ROOM_FOR_DOWNLOADS = 64 * MIB


class Turns:
    """A few places, of which a server holds or queues for one at a time.

    However much one server asks for, another then waits for one piece of its work at most.
    """

    def __init__(self, places: int) -> None:
        self._places = asyncio.Semaphore(places)
        self._servers: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def take(self, server_id: int) -> AsyncIterator[None]:
        async with AsyncExitStack() as held:
            async with _refused_after_a_long_wait():
                await held.enter_async_context(self._servers.setdefault(server_id, asyncio.Lock()))
                await held.enter_async_context(self._places)
            yield


class Room:
    """The memory that large downloads may take together. A server has one at a time."""

    def __init__(self, size: int) -> None:
        self._size = self._free = size
        self._freed = asyncio.Event()
        self._turns = Turns(places=size)

    @asynccontextmanager
    async def take(self, server_id: int, size: int) -> AsyncIterator[None]:
        size = min(size, self._size)
        async with self._turns.take(server_id):
            async with _refused_after_a_long_wait():
                while size > self._free:
                    self._freed.clear()
                    await self._freed.wait()
            self._free -= size
            try:
                yield
            finally:
                self._free += size
                self._freed.set()


class WorkerPool:
    """A few threads with one queue, so that one kind of work cannot hold up another."""

    def __init__(self, name: str, threads: int, load_world: _WorldLoader | None = None) -> None:
        """With a loader, work that needs a large world runs again once that is loaded elsewhere."""
        self._pool = ThreadPoolExecutor(threads, name)
        self._load_world = load_world
        self.turns = Turns(threads)

    async def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        context = copy_context()  # It holds the reader's language.

        def start(queued_at: float) -> T:
            if perf_counter() > queued_at + _MAX_WAIT_SECONDS:
                raise unavailable(BUSY)
            IS_HURRIED.set(self._load_world is not None)
            return work(*args, **kwargs)

        while True:
            try:
                return await self._execute(partial(context.run, start, perf_counter()))
            except WorldNotLoaded as missing:
                await cast(_WorldLoader, self._load_world)(*missing.args)

    async def run_in_turn(
        self, server_id: int, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        async with self.turns.take(server_id):
            return await self.run(work, *args, **kwargs)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    async def _execute(self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._pool.submit(work))


class SqlitePool(WorkerPool):
    """Runs reads or writes on one thread that both share, and on its own while that is held up.

    sqlite3 lets go of Python's lock at every row. With reads on other threads, writes wait so
    often to get it back that the slowest replies take over twice as long.
    """

    def __init__(self, load_world: _WorldLoader, reads: "SqlitePool | None" = None) -> None:
        """Makes the pool for reads or, given that one, the pool for writes."""
        super().__init__("sqlite", 1 if reads else 2, load_world)
        self._reads = reads
        self._shared: ThreadPoolExecutor = reads._shared if reads else ThreadPoolExecutor(1)
        self._began_at = math.inf

    def close(self) -> None:
        super().close()
        self._shared.shutdown(wait=False, cancel_futures=True)

    async def _execute(self, work: Callable[[], T]) -> T:
        def timed() -> T:
            self._began_at = perf_counter()
            try:
                return work()
            finally:
                self._began_at = math.inf

        answer = asyncio.wrap_future(queued := self._shared.submit(timed))
        while not (await asyncio.wait([answer], timeout=_SECONDS_HELD_UP))[0]:
            # SQLite takes one writer at a time, so a write leaves the queue only for a slow read.
            leaves = not self._reads or perf_counter() - self._reads._began_at > _SECONDS_HELD_UP
            if leaves and queued.cancel():  # Only work that has not begun can be cancelled.
                return await super()._execute(work)
        return answer.result()


class Workers:
    """A pool for each kind of work."""

    def __init__(self, load_world: Callable[[int], None], *, is_sqlite: bool) -> None:
        self._loader = WorkerPool("world", 1)

        def load(server_id: int) -> Awaitable[None]:
            return self._loader.run(load_world, server_id)

        self.reads: WorkerPool
        self.writes: WorkerPool
        if is_sqlite:
            self.reads = reads = SqlitePool(load)
            self.writes = SqlitePool(load, reads)
        else:
            self.reads, self.writes = WorkerPool("read", 2, load), WorkerPool("write", 4, load)
        self.pictures = WorkerPool("picture", 1)
        self.small_files = WorkerPool("parse", 1)
        self.slow = WorkerPool("slow", 2)
        """Work that takes time but little memory, such as statistics and upkeep."""
        self.heavy = WorkerPool("heavy", 1)
        """Large files, pictures, imports and exports. Doing one at a time bounds the memory."""
        self.large_downloads = Room(_ROOM_FOR_DOWNLOADS)

    def close(self) -> None:
        for pool in vars(self).values():
            if isinstance(pool, WorkerPool):
                pool.close()


@asynccontextmanager
async def _refused_after_a_long_wait() -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(_MAX_WAIT_SECONDS):
            yield
    except TimeoutError:
        raise unavailable(BUSY) from None
