"""What members win: exp for a monster, or a new one."""

from sqlalchemy import Connection

from kaijudex.actor import Actor
from kaijudex.rules.owned_monster import MAX_MONSTERS, OwnedMonster, Reward
from kaijudex.rules.species import Species
from kaijudex.storage import catches, monsters, scores


def give_exp(db: Connection, owner: Actor, monster: OwnedMonster, exp: int) -> Reward:
    """Grow the monster and its owner's score. The caller decides what pays; 0 changes nothing."""
    if not exp:
        return Reward(owner.user_id, monster, monster)
    grown = monster.after_gaining(exp)
    monsters.save_growth(db, monster, grown)
    scores.add_exp(db, owner, exp)
    return Reward(owner.user_id, monster, grown)


def give_species(db: Connection, owner: Actor, species: Species) -> OwnedMonster | None:
    """The species counts as caught, and joins the roster if there is room."""
    others = monsters.all_of(db, owner)
    catches.record(db, owner, species)
    if len(others) >= MAX_MONSTERS:
        return None
    return monsters.add_wild(db, owner, species, others)
