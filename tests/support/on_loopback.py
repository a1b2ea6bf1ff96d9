"""Runs a module with discord.py pointed at the stand-in: on_loopback.py URL MODULE ARGUMENT…"""

import os
import runpy
import signal
import sys
import threading
import time
from pathlib import Path

import discord
import yarl


def press_ctrl_c_when_there_is(file):
    """On Windows, a test cannot send a signal to just one process."""
    while not file.exists():
        time.sleep(0.05)
    signal.raise_signal(signal.SIGINT)


if __name__ == "__main__":
    _, url, module, *arguments = sys.argv
    discord.http.Route.BASE = url
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"{url}/gateway").with_scheme("ws")
    if os.name == "nt":
        file = Path(os.environ["STOP_FILE"])
        threading.Thread(target=press_ctrl_c_when_there_is, args=[file], daemon=True).start()
    sys.argv = [module, *arguments]
    runpy.run_module(module, run_name="__main__")
