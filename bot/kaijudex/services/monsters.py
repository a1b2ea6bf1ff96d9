"""A member's roster, and teaching its monsters. The four-attack cap is enforced here."""

from dataclasses import dataclass

from sqlalchemy import Connection, delete

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.rules.monster import BASE_DAMAGE, DEFAULT_HP, WAIT, Monster, attack_title
from kaijudex.rules.name_search import NameIndex
from kaijudex.rules.owned_monster import STARTER_NAME, OwnedMonster, checked_name
from kaijudex.storage import monsters
from kaijudex.storage.store import Store
from kaijudex.wording.unknown_names import ATTACK
from kaijudex_db import models

MAX_HP = 1000
ATTACKS = NameIndex(BASE_DAMAGE)
_NO_MONSTER = "You have no monster yet.", NextStep("Get one with", "monster learn", "slash")


@dataclass(frozen=True)
class Lesson:
    monster: OwnedMonster
    learned: str | None
    dropped: str | None
    is_new_starter: bool

    @property
    def news(self) -> list[str]:
        """What happened, headline first."""
        name, dropped = self.monster.name, attack_title(self.dropped or "")
        news = [
            f"{name} learned {attack_title(self.learned)}"
            if self.learned
            else f"{name} forgot {dropped}"
        ]
        if self.learned and dropped:
            news.append(f"It dropped its weakest attack, {dropped}.")
        if not self.learned and set(self.monster.attacks) == {WAIT}:
            news.append("Only Wait is left.")
        if self.is_new_starter:
            news.append(f"You had no monster, so {name} joined you.")
        return news


def learn(store: Store, actor: Actor, attack: str, name: str | None = None) -> Lesson:
    """Teach an attack. The monster is read under the lock, so racing calls cannot pass the cap."""
    attack = ATTACK.find(ATTACKS, attack)
    with store.writing_once(actor) as db:
        stored, monster = _monster_to_teach(db, actor, name)
        known = set(monster.attacks)
        if not monster.add_attack(attack):
            raise Refusal(
                f"{monster.name} already knows {attack_title(attack)}.",
                NextStep("See the others with", "monster attacks"),
            )
        dropped = min(known - monster.attacks.keys(), default=None)
        return Lesson(_keep(db, actor, stored, monster), attack, dropped, stored is None)


def forget(store: Store, actor: Actor, attack: str, name: str | None = None) -> Lesson:
    attack = ATTACK.find(ATTACKS, attack)
    with store.writing_once(actor) as db:
        stored, monster = _monster_to_teach(db, actor, name)
        if not monster.remove_attack(attack):
            if stored is None:
                raise Refusal(*_NO_MONSTER)
            known = ", ".join(map(attack_title, monster.attacks))
            raise Refusal(
                f"{monster.name} does not know {attack_title(attack)}. Choose from: {known}."
            )
        return Lesson(_keep(db, actor, stored, monster), None, attack, stored is None)


def create(store: Store, actor: Actor, name: str, hp: int = DEFAULT_HP) -> OwnedMonster:
    if not 1 <= hp <= MAX_HP:
        raise Refusal(f"HP must be from 1 to {MAX_HP:,}. Choose a number in that range.")
    with store.writing_once(actor) as db:
        monsters.require_room(db, actor)
        monster = Monster(checked_name(name, monsters.all_of(db, actor)), hp)
        return monsters.activate(db, actor, monsters.add(db, actor, monster, is_active=False))


def show(store: Store, actor: Actor, name: str | None = None) -> OwnedMonster:
    with store.reading(actor) as db:
        if (monster := _named_or_active(db, actor, name)) is None:
            raise Refusal(*_NO_MONSTER)
        return monster


def list_all(store: Store, actor: Actor) -> list[OwnedMonster]:
    with store.reading(actor) as db:
        return monsters.all_of(db, actor)


def select(store: Store, actor: Actor, name: str) -> OwnedMonster:
    with store.writing_once(actor) as db:
        return monsters.activate(db, actor, monsters.named(db, actor, name))


def rename(store: Store, actor: Actor, name: str, new_name: str) -> OwnedMonster:
    with store.writing_once(actor) as db:
        return monsters.rename(db, actor, monsters.named(db, actor, name), new_name)


def release(store: Store, actor: Actor, id: int) -> tuple[OwnedMonster, OwnedMonster | None]:
    """Returns the released monster, and the one that became active in its place, if any did."""
    with store.writing_once(actor) as db:
        monster = monsters.require(db, actor, id)
        db.execute(delete(models.Monster).filter_by(id=id))
        if monster.is_active and (others := monsters.all_of(db, actor)):
            return monster, monsters.activate(db, actor, others[-1])
        return monster, None


def _named_or_active(db: Connection, actor: Actor, name: str | None) -> OwnedMonster | None:
    return monsters.active(db, actor) if name is None else monsters.named(db, actor, name)


def _monster_to_teach(
    db: Connection, actor: Actor, name: str | None
) -> tuple[OwnedMonster | None, Monster]:
    """The stored monster and a copy to teach, or no monster and a starter.

    A starter is stored only after its lesson, which halves the writes of a member's first command.
    """
    stored = _named_or_active(db, actor, name)
    return stored, stored.as_monster() if stored else Monster(STARTER_NAME)


def _keep(
    db: Connection, actor: Actor, stored: OwnedMonster | None, monster: Monster
) -> OwnedMonster:
    if stored is None:
        return monsters.add(db, actor, monster, is_active=True)
    return monsters.save(db, stored, monster)
