"""Many members walk at random through every command and control, while the bot is killed.

python -m tools.soak [--kills 200] [--postgres] [--life 500] [--seed 1]

The seed fixes each member's choices and the kills' timing, but not how they interleave. Simulated
hours pass between the bot's lives. The exit code is 1 if any rule was broken, or if the run never
reached a command, a control, or one of the changes that it is meant to put at risk.
"""

import argparse
import asyncio
import re
import sys
import tempfile
from contextlib import ExitStack, chdir, closing, suppress
from datetime import UTC, datetime, timedelta
from random import Random

from sqlalchemy import update

from kaijudex.discord_ui.features import CONTROLS
from kaijudex_db.database import Database
from kaijudex_db.models import Monster
from tests.support import warm_start
from tests.support.host import hosting, start_cold
from tests.support.postgres import Cluster
from tests.support.stand_in.payloads import GRANTED
from tools.soak.ledger import PATIENCE, Ledger
from tools.soak.members import Member, Server, commands_in

# In a small server the same members keep meeting, and a large one has lists of several pages.
MEMBERS_BY_SERVER = {1: 3, 2: 12, 3: 4, 4: 3, 5: 3, 6: 3}
CAREFUL_SERVERS = (1, 2, 5, 6)
SERVERS_WITH_A_BUILDER = (3, 4, 5, 6)
HOURS_BETWEEN_LIVES = (0, 0, 0, 0.05, 2, 9, 24)
EXP_BETWEEN_LIVES = 10
KILLS_BETWEEN_CLEAN_STOPS = 20
_BAD_LOG_ENTRY = re.compile(
    r"^\S+ (?:ERROR|CRITICAL) +(.*?)(?: \[reference.*)?$(?:\n    .*)*", re.M
)


def gather_members(discord, ledger, seed):
    for id, size in MEMBERS_BY_SERVER.items():
        discord.servers[id] = GRANTED
        users = [100 + number for number in range(size)]
        builder = users[0] if id in SERVERS_WITH_A_BUILDER else None
        server = Server(id, users, id in CAREFUL_SERVERS, builder)
        for user in users:
            yield Member(user, server, Random(f"{seed} {id} {user}"), discord, ledger)


def train_off_stage(url):
    """Members who play at random would seldom get a monster far enough to evolve."""
    with closing(Database(url)) as database, database.writing() as db:
        db.execute(update(Monster).values(exp=Monster.exp + EXP_BETWEEN_LIVES))


def invite_again(discord, server, hours_ahead):
    """Has the bot find, at its next start, that it is owed a welcome there."""
    discord.joined_at[server] = (datetime.now(UTC) + timedelta(hours=hours_ahead)).isoformat()


async def live(bot, members, ledger, answers, *, is_killed):
    """One life of the bot. At a clean stop, everything that was sent must have its answer.

    It is counted in answers and not in seconds, so that a slow machine gets as far as a quick one.
    """

    async def walk(member):
        with suppress(ConnectionError):
            while not is_over:
                await member.act()

    is_over = False
    walks = [asyncio.create_task(walk(member)) for member in members]
    for _ in range(answers):
        if not await ledger.next_answer():
            ledger.fault("The bot keeps answering", f"Nothing came for {PATIENCE} seconds")
            break
    is_over = True
    if not is_killed:
        await asyncio.wait(walks, timeout=30)
    for task in walks:
        if not task.cancel():
            task.result()
    ledger.disconnect()
    if is_killed:
        bot.process.kill()
    code, log = await (bot.exit() if is_killed else bot.stop())
    if code != (-9 if is_killed else 0):
        ledger.fault("The bot ends only as it is told to", log)
    for entry in _BAD_LOG_ENTRY.finditer(log):
        ledger.fault(f"The log has no error, such as {entry[1]}", entry[0])
    ledger.audit(was_killed=is_killed)
    ledger.counts["kills" if is_killed else "clean stops"] += 1


async def soak(url, kills, max_answers, seed):
    rng, ledger, hours = Random(seed), Ledger(url), 0
    lives = kills + kills // KILLS_BETWEEN_CLEAN_STOPS + 1
    async with hosting(warm_start.start_module if warm_start.IS_AVAILABLE else start_cold) as host:
        members = list(gather_members(host.discord, ledger, seed))
        for life in range(lives):
            invite_again(host.discord, rng.choice(list(MEMBERS_BY_SERVER)), hours)
            bot = await host.start(url, program=("tools.soak.bot", str(hours)))
            is_killed = (lives - 1 - life) % (KILLS_BETWEEN_CLEAN_STOPS + 1) != 0
            await live(bot, members, ledger, rng.randint(0, max_answers), is_killed=is_killed)
            ledger.audit_posts(host.discord)
            host.discord.calls.clear()
            train_off_stage(url)
            hours += rng.choice(HOURS_BETWEEN_LIVES)
        ledger.counts["simulated days"] = round(hours / 24)
        everything = [*(f"/{name}" for name in commands_in(host.discord.commands)), *CONTROLS]

    reached = ledger.reached()
    for name, count in {**ledger.counts, **reached}.items():
        print(f"{count:>9,} {name}")
    missed = [str(name) for name in everything if not ledger.served[name]]
    print(f"Served {len(everything) - len(missed)} of {len(everything)} commands and controls.")
    print(f"Never reached, or always refused: {', '.join(missed) or 'none'}")
    print(f"Rules broken: {len(ledger.faults)}", *ledger.faults, sep="\n  ")
    return all(reached.values()) and not missed and not ledger.faults


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--postgres", action="store_true", help="in a server of its own")
    parser.add_argument("--life", type=int, default=500, help="the longest, in answers")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        stack.enter_context(chdir(folder))  # Where no .env is.
        url = f"sqlite:///{folder}/soak.sqlite3"
        if options.postgres:
            url = stack.enter_context(Cluster(durable=True)).url
        return asyncio.run(soak(url, options.kills, options.life, options.seed))


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
