"""Runs a module with discord.py pointed at the stand-in: python -m tests.bot.launch URL GATEWAY MODULE."""

import runpy
import sys

import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

if __name__ == "__main__":
    url, gateway, module = sys.argv[1:]
    Route.BASE = f"{url}/api/v10"
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(gateway)
    sys.argv = [module]
    runpy.run_module(module, run_name="__main__")
