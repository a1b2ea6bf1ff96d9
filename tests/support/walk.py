"""Runs commands in a club, and uses each control that their answers lead to."""

from copy import deepcopy

from kaijudex.discord_ui.framework.controls import form_values, split_id
from tests.support.club import Seen


class Walk:
    def __init__(self, club):
        self.club = club
        self.answered = set()
        """The commands and actions that have been carried out, and not just refused."""
        self.put_off = set()
        """The actions to leave alone for now."""
        self.typed = {}
        """By a field's name, what to type into any form that has it."""
        club.env.bot.dispatcher.observers.append(self._note)

    async def run(self, person, command, **options):
        """One control can spend another, so the command is repeated while that leads anywhere."""
        while True:
            seen = await person.runs(command, **options)
            before = len(self.answered)
            await self.explore(person, seen)
            if len(self.answered) == before or not self._new_on(seen):
                return seen

    async def explore(self, person, seen):
        if not isinstance(seen, Seen):
            seen = await self.submit(person, seen)
        stored = self.club.env.backend.messages[self.club.channel.id][seen.message.id]
        as_it_was = deepcopy((stored.components, stored.embeds))
        for control in self._new_on(seen):
            action = _action(control)
            for who in (person, self.club.friend):  # An offer is for the other member to answer.
                if action in self.answered or (who != person and seen.is_private):
                    break
                answer = who.sees(await _use(who, seen, control))
                if action in self.answered:
                    await self.explore(who, answer)
                stored.components, stored.embeds = deepcopy(as_it_was)

    async def use(self, person, seen, *actions):
        """Each in turn, on the answer to the one before."""
        for action in actions:
            control = next(one for one in seen.controls if _action(one) == action)
            seen = person.sees(await _use(person, seen, control))
        return seen

    async def submit(self, person, form):
        typed = {name: self.typed.get(name, text) for name, text in form_values(form.modal).items()}
        return person.sees(await person.actor.submit_modal(form, typed))

    def _new_on(self, seen):
        controls = seen.controls if isinstance(seen, Seen) else []
        done = self.answered | self.put_off
        return [one for one in controls if not one.get("disabled") and _action(one) not in done]

    def _note(self, name, outcome, _seconds):
        if outcome == "ok":
            self.answered.add(name)


def _action(control):
    return split_id(control["custom_id"])[0]


def _use(person, seen, control):
    if "options" in control:
        first = [control["options"][0]["value"]]
        return person.actor.select(seen.message, first, custom_id=control["custom_id"])
    return person.actor.click(seen.message, custom_id=control["custom_id"])
