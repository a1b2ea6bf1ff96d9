"""What members win: exp for a monster, or a new one."""

from sqlalchemy import Connection

from kaijudex.actor import Actor
from kaijudex.rules.fight import RESULTS_A_DAY
from kaijudex.rules.monster import LOSS_EXP, WIN_EXP, gain_exp
from kaijudex.rules.owned_monster import Gift, OwnedMonster
from kaijudex.rules.owned_monster import Reward as Reward
from kaijudex.rules.species import Species
from kaijudex.storage import allowances, catches, monsters, scores, servers


def give_exp(db: Connection, owner: Actor, monster: OwnedMonster, exp: int) -> Reward:
    """Grow the monster and its owner's score. The caller decides what pays; 0 changes nothing."""
    if not exp:
        return Reward(owner.user_id, monster, monster)
    grown = monster.as_monster()
    gain_exp(grown, exp)
    scores.add(db, owner, exp=exp)
    return Reward(owner.user_id, monster, monsters.save(db, monster, grown))


def give_species(db: Connection, owner: Actor, species: Species) -> Gift:
    """The species counts as caught, and joins the roster if there is room."""
    others = monsters.all_of(db, owner)
    is_new = catches.record(db, owner, species)
    if len(others) >= monsters.MAX_MONSTERS:
        return Gift(species, None, is_new)
    return Gift(species, monsters.add_wild(db, owner, species, others), is_new)


def reward_monsters(
    db: Connection, actor: Actor, owned: list[OwnedMonster], *, won: bool
) -> list[Reward]:
    """Give each monster a fight's exp. Together they are one of the member's daily results."""
    settings = servers.settings_of(db, actor.server_id)
    results = allowances.per_day(actor, settings, "result", RESULTS_A_DAY)
    exp = (WIN_EXP if won else LOSS_EXP) if owned and results.use(db) else 0
    return [give_exp(db, actor, monster, exp) for monster in owned]
