"""`kaijudex run` with its clock ahead: bot.py HOURS."""

import sys
from datetime import UTC, datetime, timedelta
from functools import partialmethod

import discord

from kaijudex.cli import main

if __name__ == "__main__":
    ahead, true_clock = timedelta(hours=float(sys.argv[1])), discord.utils.utcnow
    for module in list(sys.modules.values()):  # Some have imported the clock by name.
        if vars(module).get("utcnow") is true_clock:
            module.utcnow = lambda: datetime.now(UTC) + ahead
    # Periodic work waits until the client is ready, which usually takes longer than a life here.
    client = discord.AutoShardedClient
    client.__init__ = partialmethod(client.__init__, guild_ready_timeout=0.05)
    sys.argv = ["kaijudex", "run"]
    main()
