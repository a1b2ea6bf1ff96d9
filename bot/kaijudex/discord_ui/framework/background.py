"""The bot's own requests to Discord, paced to stay within its global rate."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from typing import Any

# Discord allows all of a bot's processes 50 together. The rest are left for members' boards.
_REQUESTS_A_SECOND = 36


class Background:
    """Requests that no member waits for, as tasks, so that one that hangs holds up no other."""

    def __init__(self, share_of_the_rate: float) -> None:
        self.tasks: dict[Hashable, asyncio.Task[None]] = {}
        self.posting: set[asyncio.Task[None]] = set()
        """The tasks that are going through posts. Less urgent requests wait for them."""
        self._seconds_a_request = 1 / (_REQUESTS_A_SECOND * share_of_the_rate)
        self._free_at = 0.0

    def start(
        self, key: Hashable, work: Callable[[], Coroutine[Any, Any, None]]
    ) -> asyncio.Task[None]:
        """Starts the work, unless that with the same key is still running."""
        if key not in self.tasks:
            self.tasks[key] = asyncio.create_task(work())
            self.tasks[key].add_done_callback(lambda _: self.tasks.pop(key))
        return self.tasks[key]

    async def pace(self, requests: int) -> None:
        """Waits until that many requests fit within Discord's global rate."""
        now = asyncio.get_running_loop().time()
        wait = max(self._free_at - now, 0)
        self._free_at = now + wait + requests * self._seconds_a_request
        await asyncio.sleep(wait)

    def cancel(self) -> None:
        """Ends every task, at a shutdown only: a cancelled request can jam discord.py."""
        for task in self.tasks.values():
            task.cancel()
