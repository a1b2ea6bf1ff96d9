"""How many commands and presses a day's exp and catches take, through the real bot."""

import asyncio
from tempfile import mkdtemp

from benchmarks.measuring import Row
from kaijudex.storage.pokedex import bundled_species
from tests.support.club import Club, open_club
from tests.support.data import NOON
from tests.support.scenes.invasions import run_schedule, turn_daily_on
from tests.support.scenes.monsters import actor_of, give


class Visit:
    """A member who starts from /today, and takes the attacks that are offered."""

    def __init__(self, person):
        self.person, self.count = person, 0

    async def press(self, screen, start_of_label):
        """None if the screen has no such button."""
        if label := next((b for b in screen.buttons if b.startswith(start_of_label)), None):
            self.count += 1
            return await self.person.presses(screen, label)
        return None

    async def play(self):
        day = await self.person.runs("today")
        self.count += 1
        more = True
        while more:
            caught = await self.press(day, "Catch")
            more = "Catch again" in caught.buttons
            await self.press(caught, "Give it up")
        await self.press(day, "Train")
        panel = await self.press(await self.press(day, "Start an") or day, "Defend")
        while panel := await self.press(panel, "Send"):
            while strike := next((b for b in panel.buttons if " · " in b), None):
                panel = await self.person.presses(panel, strike)
        left = await self.person.runs("today")
        assert all(label.startswith("Evolve") for label in left.buttons), left
        return self.count


async def count_presses(url, species, is_daily_on):
    async with open_club(url) as club:
        store, now = club.env.bot.dispatcher.store, club.env.now()
        for one in species:
            give(store, actor_of(club, club.member), one.name)
        if is_daily_on:
            turn_daily_on(store, now, club.guild.id, hour=now.hour, home_channel_id=club.channel.id)
            run_schedule(store, now, club.guild.id)
        return await Visit(club.member).play()


async def count_from_the_invitation(url):
    """A manager's presses up to their first strike, at an hour before the daily invasion's."""
    async with open_club(url, at=NOON) as first:
        club = Club(first.env, first.settings, first.locales)
        await club.env.settle()
        visit, (welcome,) = Visit(club.manager), club.posts()
        form = await visit.press(welcome, "Play here every day")
        await club.manager.actor.submit_modal(form, {"time_zone": "UTC"})
        visit.count += 1
        (board,) = club.posts("Daily invasion")
        panel = await visit.press(await visit.press(board, "Defend"), "Send")
        await visit.press(panel, next(label for label in panel.buttons if " · " in label))
        return visit.count


def measure(folder):
    """The most is for one who has every species, since each repeat is given up for its exp."""
    for settings, is_daily_on in {"Default settings": False, "The daily invasion on": True}.items():
        first, most = (
            asyncio.run(count_presses(f"sqlite:///{mkdtemp(dir=folder)}/db", owned, is_daily_on))
            for owned in ([], bundled_species())
        )
        work = "Presses for all of a day's exp and catches, strikes apart"
        detail = f"{settings}: {first} for a newcomer, {most} if every catch is a repeat"
        yield Row(work, "", [max(first, most)], detail, at_most=15, unit="")
    count = asyncio.run(count_from_the_invitation(f"sqlite:///{mkdtemp(dir=folder)}/db"))
    work = "Presses from the invitation to a manager's first strike in the daily invasion"
    yield Row(work, "", [count], "Sending the time zone's form is one", at_most=6, unit="")
