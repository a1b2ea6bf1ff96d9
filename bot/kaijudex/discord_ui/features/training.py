"""/monster learn, forget and attacks, and the menu that sets all four."""

from functools import reduce
from operator import or_

from discord import app_commands

from kaijudex.discord_ui.framework.delivery import ReplyMode
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.discord_ui.framework.routing import Control, SlashCommand, answered
from kaijudex.discord_ui.screens.monster import training as screens
from kaijudex.discord_ui.shared import autocomplete
from kaijudex.discord_ui.shared.autocomplete import YOURS_OR_ACTIVE
from kaijudex.discord_ui.shared.buttons import ACTIVE, MonsterAction, attacks_in
from kaijudex.services import monsters


@app_commands.command()
@app_commands.describe(attack="The attack, such as slash", monster=YOURS_OR_ACTIVE)
@app_commands.autocomplete(attack=autocomplete.attacks, monster=autocomplete.own_monsters)
@answered(ReplyMode.PERSONAL)
async def learn(request: Request, attack: str, monster: str | None = None) -> Reply:
    """Teach an attack. With four known, the weakest is dropped"""
    return screens.lesson(await request.write(monsters.learn, attack, monster))


@app_commands.command()
@app_commands.describe(attack="The attack to forget", monster=YOURS_OR_ACTIVE)
@app_commands.autocomplete(attack=autocomplete.known_attacks, monster=autocomplete.own_monsters)
@answered(ReplyMode.PERSONAL)
async def forget(request: Request, attack: str, monster: str | None = None) -> Reply:
    """Forget an attack"""
    return screens.lesson(await request.write(monsters.forget, attack, monster))


@app_commands.command()
@answered(ReplyMode.PERSONAL)
async def attacks(request: Request) -> Reply:
    """Every attack, its damage and what it works against"""
    return screens.attack_table()


async def choose_attacks(request: Request, monster_id: int) -> Reply:
    if monster_id == ACTIVE:
        return screens.attack_menu(await request.write(monsters.active_or_starter))
    return screens.attack_menu(await request.read(monsters.show_by_id, monster_id))


async def set_attacks(request: Request, monster_id: int, *bits: int) -> Reply:
    return await set_attacks_anyway(request, monster_id, reduce(or_, bits, 0), accepted_loss=0)


async def set_attacks_anyway(
    request: Request, monster_id: int, bits: int, accepted_loss: int
) -> Reply:
    chosen = attacks_in(bits)
    monster, at_stake = await request.write(monsters.set_attacks, monster_id, chosen, accepted_loss)
    if at_stake:
        return screens.confirm_loss(monster, chosen, at_stake)
    return screens.attack_menu(monster, is_changed=True)


async def keep_attacks(request: Request, monster_id: int) -> Reply:
    return screens.attack_menu(await request.read(monsters.show_by_id, monster_id))


async def teach_good_set(request: Request, monster_id: int) -> Reply:
    monster = await request.write(monsters.teach_good_set, monster_id)
    return screens.attack_menu(monster, is_changed=True)


COMMANDS: list[SlashCommand] = [learn, forget, attacks]
CONTROLS = [
    Control(MonsterAction.CHOOSE_ATTACKS, choose_attacks, ReplyMode.PRIVATE),
    Control(MonsterAction.SET_ATTACKS, set_attacks),
    Control(MonsterAction.SET_ATTACKS_ANYWAY, set_attacks_anyway),
    Control(MonsterAction.KEEP_ATTACKS, keep_attacks),
    Control(MonsterAction.GOOD_SET, teach_good_set),
]
