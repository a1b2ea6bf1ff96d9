"""The lines, fields and buttons of which every screen about a monster is made."""

from collections.abc import Sequence

from discord import ButtonStyle, Embed, SelectOption

from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import Button, button, option
from kaijudex.discord_ui.framework.reply import Row
from kaijudex.discord_ui.framework.text import plain
from kaijudex.discord_ui.shared.buttons import SharedAction, choose_attacks_button, spar_button
from kaijudex.discord_ui.shared.cards import BLUE, SHORT_NAME, add_list, card, type_icon, type_label
from kaijudex.discord_ui.shared.portraits import thumbnail
from kaijudex.discord_ui.shared.rewards import evolve_buttons
from kaijudex.rules.elements import ELEMENT_OF
from kaijudex.rules.fight import fighting_hp
from kaijudex.rules.growth import EXP_PER_LEVEL, exp_at_level
from kaijudex.rules.monster import DEFAULT_HP, MAX_ATTACKS, attack_title, strongest_first
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.rules.species import capitalised

NEW_SPECIES = "✨ New in your Pokédex!"
_EMPTY_SLOT = "▫️ *Empty slot*"


def name_of(monster: OwnedMonster) -> str:
    return plain(monster.shown_name)


def kind_line(monster: OwnedMonster) -> str:
    """Its types, after its species if its name does not tell that."""
    types = type_label(*monster.types)
    if monster.has_given_name and monster.shown_species:
        return f"{plain(monster.shown_species, SHORT_NAME)} · {types}"
    return types


def type_names(types: Sequence[str]) -> str:
    """Such as `Grass/Poison`, for a menu, where there is no Markdown."""
    return "/".join(map(capitalised, types))


def attack_names(monster: OwnedMonster) -> str:
    """On one line, each with any damage that it has earned."""
    if monster.knows_only_wait:
        return "No attacks yet"
    earned = monster.earned_damage
    return ", ".join(
        attack_title(attack) + (f"\u00a0+{earned[attack]:,}" if attack in earned else "")
        for attack in strongest_first(monster.attacks)
    )


def card_button(monster: OwnedMonster) -> Button:
    """For one that has just arrived. Only its owner can use it."""
    return button(f"See {monster.shown_name}", SharedAction.SHOW, monster.id)


def attack_icon(attack: str) -> str:
    return type_icon(ELEMENT_OF[attack]) if attack in ELEMENT_OF else "💤"


def monster_card(
    monster: OwnedMonster,
    title: str = "",
    *news: str,
    colour: int = BLUE,
    learned: str | None = None,
    rows: Sequence[Row] = (),
) -> Reply:
    """One monster, whole. The title and the news are Markdown."""
    embed = card(title or name_of(monster), *news, colour=colour)
    _add_vitals(embed, monster)
    add_list(embed, f"Attacks ({len(monster.attacks)} of {MAX_ATTACKS})", _slots(monster, learned))
    rows = [*(rows or [training_buttons(monster)]), evolve_buttons([monster])]
    return Reply(embed, rows, thumbnail=thumbnail(monster.look))


def training_buttons(monster: OwnedMonster) -> list[Button]:
    """While a slot is empty, filling it is the step that stands out."""
    choose, spar = choose_attacks_button(monster.id), spar_button(monster.id)
    if len(monster.attacks) < MAX_ATTACKS:
        choose.style, spar.style = ButtonStyle.primary, ButtonStyle.secondary
    buttons = [choose] if monster.knows_only_wait else [choose, spar]
    if not monster.is_active:
        buttons.append(button("Make active", SharedAction.MAKE_ACTIVE, monster.id))
    return buttons


def monster_option(monster: OwnedMonster) -> SelectOption:
    species = monster.shown_species if monster.has_given_name else None
    details = [species, f"Level {monster.level:,}", type_names(monster.types)]
    return option(monster.shown_name, monster.id, " · ".join(filter(None, details)))


def _add_vitals(embed: Embed, monster: OwnedMonster) -> None:
    filled = monster.exp % EXP_PER_LEVEL
    next_level_at = exp_at_level(monster.level + 1)
    hp = f"❤️ {fighting_hp(monster.types, monster.level):,} HP in a fight"
    lines = [
        f"{'▰' * filled}{'▱' * (EXP_PER_LEVEL - filled)} {monster.exp:,} of {next_level_at:,} exp",
        kind_line(monster),
        hp if monster.max_hp == DEFAULT_HP else f"{hp} (its own: {monster.max_hp:,})",
    ]
    if monster.can_evolve:
        lines.append("✨ Ready to evolve")
    elif monster.evolves_at:
        lines.append(f"🌱 Evolves at level {monster.evolves_at}")
    add_list(embed, f"Level {monster.level:,}{' · ⭐ active' if monster.is_active else ''}", lines)


def _slots(monster: OwnedMonster, learned: str | None) -> list[str]:
    slots = []
    for attack in strongest_first(monster.attacks):
        damage = monster.attacks[attack]
        slot = f"{attack_title(attack)} · {damage:,} damage"
        if earned := monster.earned_damage.get(attack):
            slot += f" ({earned:,} earned)"
        slots.append(f"{attack_icon(attack)} {f'**{slot}** 🆕' if attack == learned else slot}")
    return slots + [_EMPTY_SLOT] * (MAX_ATTACKS - len(slots))
