"""Runs a module with discord.py pointed at the stand-in: on_loopback.py ADDRESS MODULE ARGUMENT…"""

import runpy
import sys

import discord
import yarl

if __name__ == "__main__":
    _, address, module, *arguments = sys.argv
    discord.http.Route.BASE = f"http://{address}"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{address}/gateway")
    sys.argv = [module, *arguments]
    runpy.run_module(module, run_name="__main__")
