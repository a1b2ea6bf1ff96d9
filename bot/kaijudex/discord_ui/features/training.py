"""/monster learn, forget and attacks, and the menu that sets all four."""

from collections.abc import Collection
from enum import StrEnum
from functools import reduce
from operator import or_

from discord import ButtonStyle, SelectOption, app_commands

from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.controls import button, menu, option
from kaijudex.discord_ui.shared import autocomplete
from kaijudex.discord_ui.shared.autocomplete import YOURS_OR_ACTIVE
from kaijudex.discord_ui.shared.buttons import (
    ACTIVE,
    ATTACK_BITS,
    SharedAction,
    attacks_in,
    bits_of,
    choose_attacks_button,
    spar_button,
)
from kaijudex.discord_ui.shared.cards import AMBER, BLUE, GREEN, add_list, card
from kaijudex.discord_ui.shared.monsters import attack_icon, monster_card, name_of
from kaijudex.rules.elements import STRONG, WEAK, types_by_factor
from kaijudex.rules.monster import BASE_DAMAGE, MAX_ATTACKS, attack_title, strongest_first
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.rules.species import capitalised
from kaijudex.rules.training import Lesson, good_set
from kaijudex.services import monsters
from kaijudex.wording.monsters import lesson_news

_FACTOR_SIGNS = {STRONG: "×2", WEAK: "×½", 0: "×0"}


class TrainingAction(StrEnum):
    SET_ATTACKS = "monster.set_attacks"
    SET_ATTACKS_ANYWAY = "monster.set_attacks_anyway"
    KEEP_ATTACKS = "monster.keep_attacks"
    GOOD_SET = "monster.good_set"


@slash_command("monster learn", ReplyMode.PERSONAL)
@app_commands.describe(attack="The attack, such as slash", monster=YOURS_OR_ACTIVE)
@app_commands.autocomplete(attack=autocomplete.attacks, monster=autocomplete.own_monsters)
async def learn(request: Request, attack: str, monster: str | None = None) -> Reply:
    """Teach an attack. With four known, the weakest is dropped"""
    return lesson_card(await request.write(monsters.learn, attack, monster))


@slash_command("monster forget", ReplyMode.PERSONAL)
@app_commands.describe(attack="The attack to forget", monster=YOURS_OR_ACTIVE)
@app_commands.autocomplete(attack=autocomplete.known_attacks, monster=autocomplete.own_monsters)
async def forget(request: Request, attack: str, monster: str | None = None) -> Reply:
    """Forget an attack"""
    return lesson_card(await request.write(monsters.forget, attack, monster))


@slash_command("monster attacks", ReplyMode.PERSONAL)
async def attacks(request: Request) -> Reply:
    """Every attack, its damage and what it works against"""
    return _attack_table()


@control(SharedAction.CHOOSE_ATTACKS, ReplyMode.PRIVATE)
async def choose_attacks(request: Request, monster_id: int) -> Reply:
    if monster_id == ACTIVE:
        return _attack_menu(await request.write(monsters.active_or_starter))
    return _attack_menu(await request.read(monsters.show, monster_id))


@control(TrainingAction.SET_ATTACKS)
async def set_attacks(request: Request, monster_id: int, *bits: int) -> Reply:
    return await set_attacks_anyway(request, monster_id, reduce(or_, bits, 0), accepted_loss=0)


@control(TrainingAction.SET_ATTACKS_ANYWAY)
async def set_attacks_anyway(
    request: Request, monster_id: int, bits: int, accepted_loss: int
) -> Reply:
    chosen = attacks_in(bits)
    monster, at_stake = await request.write(monsters.set_attacks, monster_id, chosen, accepted_loss)
    if at_stake:
        return _ask_before_loss(monster, chosen, at_stake)
    return _attack_menu(monster, is_changed=True)


@control(TrainingAction.KEEP_ATTACKS)
async def keep_attacks(request: Request, monster_id: int) -> Reply:
    return _attack_menu(await request.read(monsters.show, monster_id))


@control(TrainingAction.GOOD_SET)
async def teach_good_set(request: Request, monster_id: int) -> Reply:
    monster = await request.write(monsters.teach_good_set, monster_id)
    return _attack_menu(monster, is_changed=True)


def lesson_card(taught: Lesson) -> Reply:
    title, *news = lesson_news(taught, name_of(taught.monster))
    return monster_card(taught.monster, title, *news, colour=GREEN, learned=taught.learned)


def _attack_menu(monster: OwnedMonster, *, is_changed: bool = False) -> Reply:
    name, empty_slots = name_of(monster), MAX_ATTACKS - len(monster.attacks)
    options = [_attack_option(monster, attack) for attack in strongest_first(BASE_DAMAGE)]
    prompt = f"Choose up to {MAX_ATTACKS} attacks"
    attacks = menu(prompt, options, TrainingAction.SET_ATTACKS, monster.id, max_values=MAX_ATTACKS)
    buttons = [] if monster.knows_only_wait else [spar_button(monster.id)]
    if monster.attacks.keys() != set(good_set(monster)):
        buttons.append(
            button(
                "Pick four for me", TrainingAction.GOOD_SET, monster.id, style=ButtonStyle.success
            )
        )
    is_ready = is_changed and not monster.knows_only_wait
    return monster_card(
        monster,
        f"{name} is ready to fight" if is_ready else f"Choose attacks for {name}",
        "An empty slot is a wasted turn in a fight." if empty_slots else "",
        colour=GREEN if is_ready else BLUE,
        rows=[[attacks], buttons],
    )


def _ask_before_loss(
    monster: OwnedMonster, attacks: Collection[str], at_stake: dict[str, int]
) -> Reply:
    embed = card(
        f"{name_of(monster)} would lose earned damage",
        *(
            f"{attack_icon(a)} {attack_title(a)}: {earned:,} earned"
            for a, earned in at_stake.items()
        ),
        "An attack that is dropped starts afresh if it is learned again.",
        colour=AMBER,
    )
    state = (monster.id, bits_of(attacks), sum(at_stake.values()))
    buttons = [
        button(
            "Change anyway", TrainingAction.SET_ATTACKS_ANYWAY, *state, style=ButtonStyle.danger
        ),
        button("Keep them", TrainingAction.KEEP_ATTACKS, monster.id),
    ]
    return Reply(embed, [buttons])


def _attack_table() -> Reply:
    embed = card(
        "Attacks", f"A monster knows {MAX_ATTACKS} at most. One more replaces the weakest."
    )
    for attack in strongest_first(BASE_DAMAGE):
        heading = f"{attack_icon(attack)} {attack_title(attack)} · {BASE_DAMAGE[attack]} damage"
        add_list(embed, heading, _effects(attack) or ["Does nothing"])
    return Reply(embed, [[choose_attacks_button()]])


def _attack_option(monster: OwnedMonster, attack: str) -> SelectOption:
    damage = monster.attacks.get(attack, BASE_DAMAGE[attack])
    # A lone Wait is left unticked, or it would take one of a newcomer's four slots.
    is_chosen = attack in monster.attacks and not monster.knows_only_wait
    detail = " · ".join([f"{damage:,} damage", *_effects(attack)])
    return option(attack_title(attack), ATTACK_BITS[attack], detail, is_chosen=is_chosen)


def _effects(attack: str) -> list[str]:
    return [
        f"{_FACTOR_SIGNS[factor]} {', '.join(map(capitalised, types))}"
        for factor, types in types_by_factor(attack).items()
    ]
