"""Periodic work. It belongs to the client, so it runs however the bot was started."""

import logging
from collections.abc import Awaitable, Callable
from functools import partial

from discord.ext import tasks
from discord.utils import utcnow

from kaijudex import separate_process
from kaijudex.admin import upkeep
from kaijudex.admin.backups import back_up_daily, daily_folder
from kaijudex.discord_ui.features.invasion.posts import stop_editing, tend_invasions
from kaijudex.discord_ui.features.sightings import tend_sightings
from kaijudex.discord_ui.features.welcome import welcome_servers
from kaijudex.discord_ui.framework.channels import failures_logged
from kaijudex.discord_ui.framework.dispatcher import Dispatcher
from kaijudex.errors import Refusal

log = logging.getLogger(__name__)

Job = Callable[[Dispatcher], Awaitable[None]]

_MAX_BACKUP_SECONDS = 6 * 3600


async def back_up(dispatcher: Dispatcher) -> None:
    """Makes the day's backup if it is still due. After a failure, the next run tries again."""
    settings, run, now = dispatcher.store.settings, dispatcher.workers.slow.run, utcnow()
    folder = daily_folder(settings, dispatcher.store.database)
    if not (folder and settings.is_main_process):
        return
    try:
        if not await run(folder.has_one_from, now):
            # In a thread, it would slow members' commands by holding Python's lock.
            work = partial(back_up_daily, settings, now)
            log.info("Backed up to %s", await run(separate_process.call, work, _MAX_BACKUP_SECONDS))
    except Exception as error:
        if not dispatcher.is_closing:
            is_explained = isinstance(error, Refusal)
            log.error("The daily backup failed. %s", error, exc_info=not is_explained)
            await run(folder.record_failure, now, str(error) if is_explained else "See the log.")
    if advice := await run(folder.of_a_lost_database):
        log.error("%s", advice)


async def sweep(dispatcher: Dispatcher) -> None:
    await dispatcher.workers.slow.run(upkeep.sweep, dispatcher.store, utcnow())


async def check_servers(dispatcher: Dispatcher) -> None:
    """Finds which of this process's servers have removed the bot, or added it again."""
    joined, store = {guild.id for guild in dispatcher.client.guilds}, dispatcher.store
    check = upkeep.check_where_the_bot_is
    await dispatcher.workers.slow.run(check, store, joined, dispatcher.is_on_our_shards, utcnow())


# Any process may turn a daily invasion on, and it must then be posted within a minute.
_SECONDS_BETWEEN_RUNS: dict[Job, float] = {
    sweep: 3600,
    check_servers: 3600,
    welcome_servers: 3600,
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

    async def post_now(self) -> None:
        """Posts what is due, without waiting for the next round."""
        for job in (tend_invasions, tend_sightings):
            await self._run(job)

    async def _run(self, job: Job) -> None:
        """Runs a job once. A failure is only logged, or it would end the loop."""
        await self._dispatcher.client.wait_until_ready()
        with failures_logged(f"The periodic job {job.__name__}"):
            await job(self._dispatcher)
