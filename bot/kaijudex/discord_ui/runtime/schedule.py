"""Periodic work. It belongs to the client, so it runs however the bot was started."""

import logging
from collections.abc import Awaitable, Callable

import discord
from discord.ext import tasks

from kaijudex.admin import upkeep
from kaijudex.discord_ui.features.invasion.daily import tend_invasions
from kaijudex.discord_ui.features.invasion.live_board import stop_editing
from kaijudex.discord_ui.features.sightings.post import tend_sightings
from kaijudex.discord_ui.framework.dispatcher import Dispatcher
from kaijudex.discord_ui.runtime.daily_backup import back_up
from kaijudex.errors import Unavailable

log = logging.getLogger(__name__)

Job = Callable[[Dispatcher], Awaitable[None]]


async def sweep(dispatcher: Dispatcher) -> None:
    await dispatcher.workers.slow.run(upkeep.sweep, dispatcher.store, discord.utils.utcnow())


# Any process may turn a daily invasion on, and it must then be posted within a minute.
_SECONDS_BETWEEN_RUNS: dict[Job, float] = {
    sweep: 3600,
    back_up: 3600,
    tend_invasions: 45,
    tend_sightings: 45,
}


class Schedule:
    """Runs each periodic job in a loop of its own."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        self._loops = {
            job: tasks.loop(seconds=seconds)(self._run)
            for job, seconds in _SECONDS_BETWEEN_RUNS.items()
        }

    def start(self) -> None:
        for job, loop in self._loops.items():
            loop.start(job)

    def stop(self) -> None:
        for loop in self._loops.values():
            loop.cancel()
        self._dispatcher.background.cancel()
        stop_editing(self._dispatcher)

    async def _run(self, job: Job) -> None:
        """Run a job once. A failure is only logged, or it would end the loop."""
        await self._dispatcher.client.wait_until_ready()
        try:
            await job(self._dispatcher)
        except Unavailable as error:
            log.warning("The periodic job %s was skipped this time: %s", job.__name__, error)
        except Exception:
            log.exception("The periodic job %s failed, and will run again", job.__name__)
