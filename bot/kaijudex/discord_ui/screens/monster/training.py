"""Lessons, the menu of attacks, and the attack table."""

from collections.abc import Collection

from discord import ButtonStyle, SelectOption

from kaijudex.discord_ui.actions.fight import spar_button
from kaijudex.discord_ui.framework.controls import button, menu, option
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.shared.buttons import (
    ATTACK_BITS,
    MonsterAction,
    bits_of,
    choose_attacks_button,
)
from kaijudex.discord_ui.shared.cards import AMBER, BLUE, GREEN, add_list, card
from kaijudex.discord_ui.shared.monsters import attack_icon, monster_card, name_of
from kaijudex.rules.elements import STRONG, WEAK, types_by_factor
from kaijudex.rules.monster import BASE_DAMAGE, MAX_ATTACKS, attack_title, strongest_first
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.rules.species import capitalised
from kaijudex.rules.training import Lesson, good_set
from kaijudex.wording.monsters import lesson_news

_FACTOR_SIGNS = {STRONG: "×2", WEAK: "×½", 0: "×0"}


def lesson(taught: Lesson) -> Reply:
    title, *news = lesson_news(taught, name_of(taught.monster))
    return monster_card(taught.monster, title, *news, colour=GREEN, learned=taught.learned)


def attack_menu(monster: OwnedMonster, *, is_changed: bool = False) -> Reply:
    name, empty_slots = name_of(monster), MAX_ATTACKS - len(monster.attacks)
    options = [_attack_option(monster, attack) for attack in strongest_first(BASE_DAMAGE)]
    prompt = f"Choose up to {MAX_ATTACKS} attacks"
    attacks = menu(prompt, options, MonsterAction.SET_ATTACKS, monster.id, max_values=MAX_ATTACKS)
    buttons = [] if monster.knows_only_wait else [spar_button(monster.id)]
    if monster.attacks.keys() != set(good_set(monster)):
        buttons.append(
            button(
                "Pick four for me", MonsterAction.GOOD_SET, monster.id, style=ButtonStyle.success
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


def confirm_loss(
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
        button("Change anyway", MonsterAction.SET_ATTACKS_ANYWAY, *state, style=ButtonStyle.danger),
        button("Keep them", MonsterAction.KEEP_ATTACKS, monster.id),
    ]
    return Reply(embed, [buttons])


def attack_table() -> Reply:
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
