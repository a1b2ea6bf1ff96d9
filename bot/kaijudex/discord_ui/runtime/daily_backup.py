"""The schedule's job that backs the database up once a day."""

import logging
from functools import partial

from discord.utils import utcnow

from kaijudex import separate_process
from kaijudex.admin.backup_folder import back_up_daily, daily_folder
from kaijudex.discord_ui.framework.dispatcher import Dispatcher
from kaijudex.errors import Refusal

log = logging.getLogger(__name__)

_MAX_SECONDS = 6 * 3600


async def back_up(dispatcher: Dispatcher) -> None:
    """Make the day's backup if it is still due. After a failure, the next run tries again."""
    settings, run, now = dispatcher.store.settings, dispatcher.workers.slow.run, utcnow()
    folder = daily_folder(settings, dispatcher.store.database)
    if not (folder and settings.is_main_process):
        return
    try:
        if advice := await run(folder.of_a_lost_database):
            log.error("%s", advice)
        if await run(folder.has_one_from, now):
            return
        # In a thread, it would take turns with members' commands at Python's lock.
        work = partial(back_up_daily, settings, now)
        log.info("Backed up to %s", await run(separate_process.call, work, _MAX_SECONDS))
    except Exception as error:
        if not dispatcher.is_closing:
            is_explained = isinstance(error, Refusal)
            log.error("The daily backup failed. %s", error, exc_info=not is_explained)
            await run(folder.record_failure, now, str(error) if is_explained else "See the log.")
