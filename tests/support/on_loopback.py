"""Runs a module with discord.py pointed at the stand-in: on_loopback.py URL MODULE ARGUMENT…"""

import runpy
import sys

import discord
import yarl

if __name__ == "__main__":
    _, url, module, *arguments = sys.argv
    discord.http.Route.BASE = url
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"{url}/gateway").with_scheme("ws")
    sys.argv = [module, *arguments]
    runpy.run_module(module, run_name="__main__")
