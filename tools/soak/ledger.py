"""What the bot said, set against what it stored.

A change is stored in one transaction with the receipt of its interaction. So a receipt must be
there by the time that its answer is, must outlive the kill, and must not go with a refusal.
"""

import asyncio
from collections import Counter
from contextlib import closing
from dataclasses import dataclass

from sqlalchemy import func, select

from kaijudex.rules.invasion.line import WAVE_SIZE
from kaijudex_db.database import Database
from kaijudex_db.models import ImportPreview, Invader, Invasion, Monster, Receipt, Sighting
from tests.support.stand_in import Call
from tools.soak import checks
from tools.soak.errands import BYSTANDER

PATIENCE = 120

# An answer to one of these that is no refusal always confirms a change.
_ALWAYS_A_CHANGE = {
    *("/catch", "/monster create", "/monster rename", "/manage block"),
    *("battle.typed", "privacy.delete", "manage.reset", "fight.train", "import.apply"),
    *("import.add", "import.undo_confirmed"),
    *("sighting.answer", "/manage give", "welcome.time_zone"),
}
# These can answer without their effect, so what their answer says is counted too.
_EFFECTS = {
    "trade.accept": ("Traded!", "trades made"),
    "fight.train": (" won ", "days trained"),
    "sighting.answer": ("You caught", "sightings named"),
    "import.apply": ("", "imports applied"),
    "import.add": ("", "imports added"),
    "import.undo_confirmed": ("", "imports undone"),
    "/manage give": ("", "monsters given"),
}
# The button that tells what the schedule has posted.
_POSTS = {"invasion.defend": "daily invasions posted", "sighting.name": "sightings posted"}
# Its file is held while it is judged, which leaves a receipt even if it is then refused.
_UPLOAD = "/pokedex import"
_WELCOME = "welcome-"
_WAVES_PAST_THE_GOAL = (
    select(Invasion.id, func.count() // WAVE_SIZE - Invasion.goal)
    .join(Invader)
    .where(Invasion.is_daily)
    .group_by(Invasion.id)
)
_BOSSES = select(Invasion.id).where(Invasion.boss.is_not(None))
_BYSTANDERS_MONSTERS = select(Monster.server_id).filter_by(user_id=BYSTANDER.id)


@dataclass
class _Entry:
    name: str
    call: Call
    was_stored_when_answered: bool | None = None
    """None if the bot was killed before that could be looked up."""

    @property
    def id(self):
        return int(self.call.payload["id"])

    @property
    def is_a_gift_to_the_bystander(self):
        return str(BYSTANDER.id) in self.call.payload["data"].get("resolved", {}).get("users", {})

    def __str__(self):
        return f"{self.call.payload['data']} -> {self.call.messages}"


class Ledger:
    def __init__(self, url):
        self.counts = Counter()
        self.served = Counter()
        """By command or control, the answers that were no refusal."""
        self.faults = {}
        """The first example of each rule that was broken."""
        self._database = Database(url)
        self._entries = []
        self._answers = asyncio.Semaphore(0)
        self._effects = {effect: 0 for _, effect in _EFFECTS.values()}
        self._posts = {}
        """By its button's id or a welcome's nonce, the message that was posted."""
        self._waves_past_the_goal = {}
        self._bosses = set()
        self._gifts = Counter()
        """By server, the gifts to the bystander that have a receipt."""

    def fault(self, rule, example):
        if rule not in self.faults:
            self.faults[rule] = example
            print(f"FAULT: {rule}\n    {example}", flush=True)

    async def send(self, name, call):
        self._entries.append(entry := _Entry(name, call))
        held = self._files_held(call) if name == _UPLOAD else None
        await call.answer()
        is_a_refused_upload = name == _UPLOAD and checks.is_refusal(call.answered.result())
        if is_a_refused_upload and self._files_held(call) - held:
            self.fault("A refused file is not kept", entry)
        with self._database.reading() as db:
            receipt = select(Receipt.interaction_id).filter_by(interaction_id=entry.id)
            entry.was_stored_when_answered = db.scalar(receipt) is not None
        self._answers.release()
        return call.answered.result()

    def _files_held(self, call):
        who = {
            "server_id": call.channel.server,
            "user_id": int(call.payload["member"]["user"]["id"]),
        }
        with self._database.reading() as db:
            return set(db.scalars(select(ImportPreview.id).filter_by(**who)))

    async def next_answer(self):
        """False if the bot has fallen silent."""
        try:
            return await asyncio.wait_for(self._answers.acquire(), PATIENCE)
        except TimeoutError:
            return False

    def reached(self):
        """How often each change that the soak must put at risk was made."""
        posted = Counter(id.partition(":")[0] for id in self._posts)
        waves = self._waves_past_the_goal.values()
        return {
            **{name: posted[action] for action, name in _POSTS.items()},
            "daily goals reached": sum(map(bool, waves)),
            "welcomes posted": sum(id.startswith(_WELCOME) for id in self._posts),
            "bosses started": len(self._bosses),
            "new waves": sum(waves),
            **self._effects,
        }

    def species_sighted(self, id):
        with self._database.reading() as db:
            return db.scalar(select(Sighting.species).filter_by(id=id))

    def disconnect(self):
        """So that the kill leaves a SQLite file that nobody has open, to be recovered."""
        self._database.close()

    def audit(self, *, was_killed):
        with closing(self._database), self._database.reading() as db:
            receipts = set(db.scalars(select(Receipt.interaction_id)))
            for rule, rows in checks.broken_invariants(db):
                self.fault(rule, rows)
            self._waves_past_the_goal.update(db.execute(_WAVES_PAST_THE_GOAL).all())
            self._bosses.update(db.scalars(_BOSSES))
            given = Counter(db.scalars(_BYSTANDERS_MONSTERS))
        for entry in self._entries:
            if entry.name == "/manage give" and entry.is_a_gift_to_the_bystander:
                self._gifts[entry.call.channel.server] += entry.id in receipts
            self.counts["interactions"] += 1
            if entry.call.answered.done():
                self._audit_answer(entry, is_stored=entry.id in receipts)
            elif was_killed:
                self.counts["cut off by a kill"] += 1
            else:
                self.fault(f"{entry.name} is answered", entry)
        if given != self._gifts:
            self.fault("A gift is stored once", (given, self._gifts))
        self._entries.clear()
        self._answers = asyncio.Semaphore(0)

    def audit_posts(self, discord):
        for nonce in [nonce for nonce in discord.posts_by_nonce if str(nonce).startswith(_WELCOME)]:
            # Discord soon forgets a nonce, so only the bot's own record can stop a second welcome.
            post = discord.posts_by_nonce.pop(nonce)
            if self._posts.setdefault(nonce, post) is not post:
                self.fault("An invitation is welcomed once", nonce)
        for post in (post for id in discord.servers for post in discord.channel(id).posts):
            id = post.controls[0].get("custom_id", "") if post.controls else ""
            if id.partition(":")[0] in _POSTS and self._posts.setdefault(id, post) is not post:
                self.fault("An event is posted once", id)

    def _audit_answer(self, entry, *, is_stored):
        name, answer = entry.name, entry.call.answered.result()
        for body in entry.call.messages:
            for limit in checks.broken_limits(body):
                self.fault(f"{name}: {limit}", entry)
        if checks.is_refusal(answer):
            self.counts["refused"] += 1
            if is_stored and name != _UPLOAD:
                self.fault(f"{name} stores nothing when it refuses", entry)
            return
        self.served[name] += 1
        if name in _EFFECTS:
            words, effect = _EFFECTS[name]
            self._effects[effect] += is_stored and words in str(answer)
        self.counts["changes confirmed and found stored"] += is_stored
        if not is_stored and (entry.was_stored_when_answered or name in _ALWAYS_A_CHANGE):
            self.fault(f"{name} keeps what it confirmed", entry)
        if is_stored and entry.was_stored_when_answered is False:
            self.fault(f"{name} stores before it confirms", entry)
