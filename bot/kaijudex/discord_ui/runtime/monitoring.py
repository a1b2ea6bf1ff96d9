"""`/healthz` and `/metrics`, for hosts who set a port."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import prometheus_client as prometheus
from aiohttp import web
from discord.utils import utcnow

from kaijudex.admin import upkeep
from kaijudex.admin.backups import daily_folder
from kaijudex.discord_ui.framework.dispatcher import Dispatcher
from kaijudex.discord_ui.runtime.client import Kaijudex
from kaijudex.errors import Refusal, Unavailable

_DATABASE_TIMEOUT_SECONDS = 4


@asynccontextmanager
async def monitoring(bot: Kaijudex, host: str, port: int) -> AsyncIterator[None]:
    registry = _measure(bot.dispatcher)

    async def health(_: web.Request) -> web.Response:
        checks = {
            "discord": _is_connected(bot),
            "database": await _database_takes_a_write(bot.dispatcher),
        }
        return web.json_response(checks, status=200 if all(checks.values()) else 503)

    async def metrics(_: web.Request) -> web.Response:
        body = await asyncio.to_thread(prometheus.generate_latest, registry)  # It reads files.
        headers = {"Content-Type": prometheus.CONTENT_TYPE_LATEST}
        return web.Response(body=body, headers=headers)

    app = web.Application()
    app.add_routes([web.get("/healthz", health), web.get("/metrics", metrics)])
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise Refusal(
                f"Cannot listen on {host}:{port} ({error.strerror}). "
                "Change KAIJUDEX_HTTP_HOST or KAIJUDEX_HTTP_PORT."
            ) from None
        yield
    finally:
        await runner.cleanup()


def _measure(dispatcher: Dispatcher) -> prometheus.CollectorRegistry:
    registry = prometheus.CollectorRegistry()
    prometheus.ProcessCollector(registry=registry)
    total = prometheus.Counter(
        "kaijudex_interactions", "Commands and clicks.", ["name", "outcome"], registry=registry
    )
    durations = prometheus.Histogram(
        "kaijudex_interaction_seconds", "From receipt to the last reply.", registry=registry
    )
    in_flight = prometheus.Gauge("kaijudex_in_hand", "Not yet answered.", registry=registry)
    in_flight.set_function(lambda: len(dispatcher.in_flight))
    settings = dispatcher.store.settings
    if settings.is_main_process and (folder := daily_folder(settings, dispatcher.store.database)):
        failing = prometheus.Gauge("kaijudex_backup_failing", "1 or 0.", registry=registry)
        failing.set_function(lambda: folder.problem(utcnow()) is not None)
        newest = prometheus.Gauge(
            "kaijudex_backup_timestamp_seconds", "The newest backup's time.", registry=registry
        )
        newest.set_function(lambda: made_at.timestamp() if (made_at := folder.newest()) else 0)

    def observe(name: str, outcome: str, seconds: float) -> None:
        total.labels(name, outcome).inc()
        durations.observe(seconds)

    dispatcher.observers.append(observe)
    return registry


def _is_connected(bot: Kaijudex) -> bool:
    connected = sum(not shard.is_closed() for shard in bot.shards.values())
    return connected == (len(bot.shard_ids) if bot.shard_ids else bot.shard_count)


async def _database_takes_a_write(dispatcher: Dispatcher) -> bool:
    try:
        async with asyncio.timeout(_DATABASE_TIMEOUT_SECONDS):
            await dispatcher.workers.writes.run(upkeep.check_database, dispatcher.store, utcnow())
    except (Unavailable, TimeoutError):
        return False
    return True
