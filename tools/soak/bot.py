"""`kaijudex run` with its clock ahead: bot.py FILE.

It loads while the bot before it is still at work, and starts when FILE says how far ahead to be.
"""

import sys
import time
from datetime import UTC, datetime, timedelta
from functools import partialmethod
from pathlib import Path

import discord

from kaijudex.cli import main

if __name__ == "__main__":
    discord.utils.utcnow = lambda: datetime.now(UTC) + ahead
    # Periodic work waits until the client is ready, which usually takes longer than a life here.
    client = discord.AutoShardedClient
    client.__init__ = partialmethod(client.__init__, guild_ready_timeout=0.05)
    import kaijudex.discord_ui.runtime.process  # noqa: F401

    file = Path(sys.argv[1])
    while not file.exists():
        time.sleep(0.01)
    ahead = timedelta(seconds=float(file.read_text()))
    sys.argv = ["kaijudex", "run"]
    main()
