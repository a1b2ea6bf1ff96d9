"""Starts and stops real bot processes against the stand-in."""

import asyncio
import os
import subprocess
import sys
from contextlib import asynccontextmanager
from dataclasses import dataclass

from tests.support.data import ROOT
from tests.support.stand_in import TOKEN, StandIn


@dataclass
class Bot:
    process: asyncio.subprocess.Process
    output: asyncio.Task
    socket: object = None

    async def exit(self):
        """Waits for the end, and gives the exit code and the whole log."""
        log = await asyncio.wait_for(self.output, 90)
        return await self.process.wait(), log.decode()

    async def stop(self):
        self.process.terminate()
        return await self.exit()


class Host:
    def __init__(self, discord):
        self.discord = discord
        self.bots = []

    async def spawn(self, url, program=("kaijudex", "run"), **variables):
        given = {"DATABASE_URL": url, "DISCORD_TOKEN": TOKEN, "PYTHONPATH": ROOT, **variables}
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "tests.support.on_loopback", self.discord.address, *program),
            env=os.environ | {name: str(value) for name, value in given.items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self.bots.append(Bot(process, asyncio.create_task(process.stdout.read())))
        return self.bots[-1]

    async def start(self, url, **options):
        """A bot that is connected."""
        bot = await self.spawn(url, **options)
        connected = asyncio.create_task(self.discord.next_connection())
        await asyncio.wait([connected, bot.output], return_when=asyncio.FIRST_COMPLETED)
        if not connected.done():
            connected.cancel()
            raise AssertionError(await bot.exit())
        bot.socket = connected.result()
        return bot


@asynccontextmanager
async def hosting():
    async with StandIn() as discord:
        host = Host(discord)
        try:
            yield host
        finally:
            for bot in host.bots:
                if bot.process.returncode is None:
                    bot.process.kill()
                await bot.exit()


async def until(is_so):
    async with asyncio.timeout(60):
        while not is_so():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
