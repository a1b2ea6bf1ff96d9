"""Starts and stops real bot processes against the stand-in."""

import asyncio
import os
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp

from tests.support.data import ROOT
from tests.support.stand_in import TOKEN, StandIn


class Bot:
    """One process, and what it has logged so far."""

    def __init__(self, process, stop_file):
        self.process = process
        self.socket = None
        self._stop_file = stop_file
        self._printed = bytearray()
        self.output = asyncio.create_task(self._read())

    @property
    def log(self):
        return self._printed.decode(errors="replace").replace("\r\n", "\n")

    async def logs(self, text):
        await until(lambda: text in self.log or self.output.done())
        assert text in self.log

    async def exit(self):
        """Waits for the end, and gives the exit code and the whole log."""
        await asyncio.wait_for(self.output, 90)
        return await self.process.wait(), self.log

    async def stop(self):
        if os.name == "nt":
            self._stop_file.touch()
        else:
            self.process.terminate()
        return await self.exit()

    async def _read(self):
        while chunk := await self.process.stdout.read(2**16):
            self._printed += chunk


async def start_cold(*arguments, env):
    command = (sys.executable, "-m", *arguments)
    return await asyncio.create_subprocess_exec(
        *command, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )


class Host:
    """The machine that the bots run on."""

    def __init__(self, discord, start_module):
        self.discord = discord
        self.start_module = start_module
        self.bots = []

    async def spawn(self, url, program=("kaijudex", "run"), discord_at=None, **variables):
        given = {"DATABASE_URL": url, "DISCORD_TOKEN": TOKEN, "PYTHONPATH": ROOT, **variables}
        given.setdefault("KAIJUDEX_BACKUPS_KEPT", 0)  # Or each start would make one.
        given["STOP_FILE"] = stop_file = Path(f"stop-{len(self.bots)}")
        discord_at = discord_at or f"http://{self.discord.address}"
        # This machine's own proxy would take the bot's requests away from loopback.
        inherited = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
        if not any(name.lower().endswith("_proxy") for name in given):
            given["NO_PROXY"] = "*"
        process = await self.start_module(
            *("tests.support.on_loopback", discord_at, *program),
            env=inherited | {name: str(value) for name, value in given.items()},
        )
        self.bots.append(Bot(process, stop_file))
        return self.bots[-1]

    async def start(self, url, **options):
        """A bot that is connected."""
        return await self.connected(await self.spawn(url, **options))

    async def connected(self, bot):
        connected = asyncio.create_task(self.discord.next_connection())
        await asyncio.wait([connected, bot.output], return_when=asyncio.FIRST_COMPLETED)
        if not connected.done():
            connected.cancel()
            raise AssertionError(await bot.exit())
        bot.socket = connected.result()
        return bot


@asynccontextmanager
async def hosting(start_module=start_cold):
    async with StandIn() as discord:
        host = Host(discord, start_module)
        try:
            yield host
        finally:
            for bot in host.bots:
                if bot.process.returncode is None:
                    bot.process.kill()
                await bot.exit()
        assert not discord.rules.faults, discord.rules.faults


async def until(is_so):
    async with asyncio.timeout(60):
        while not is_so():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def get(port, path):
    """The status and text of one of a bot's monitoring pages."""
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}{path}") as response:
        return response.status, await response.text()
