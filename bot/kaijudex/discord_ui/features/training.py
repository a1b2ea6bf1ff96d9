"""/monster learn, forget and attacks, and the menu that sets all four."""

from enum import StrEnum

from discord import ButtonStyle, SelectOption, app_commands

from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.controls import button, menu, option
from kaijudex.discord_ui.framework.text import plain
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
from kaijudex.discord_ui.shared.cards import BLUE, GREEN, add_list, card
from kaijudex.discord_ui.shared.monsters import attack_line, monster_card, name_of
from kaijudex.language import _, pgettext
from kaijudex.rules.elements import STANDARD_TYPES, STRONG, WEAK, OwnType, factor
from kaijudex.rules.fight import suggested_attacks
from kaijudex.rules.monster import BASE_DAMAGE, MAX_ATTACKS, attack_title, strongest_first
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.rules.training import Lesson
from kaijudex.services import monsters
from kaijudex.services.pokedex.types import all_types
from kaijudex.wording.fights import damage_count
from kaijudex.wording.monsters import lesson_news
from kaijudex.wording.types import type_name

_FACTOR_SIGNS = {STRONG: "×2", WEAK: "×½", 0: "×0"}
_EFFECT_LENGTH = 200


class TrainingAction(StrEnum):
    SET_ATTACKS = "monster.set_attacks"
    GOOD_SET = "monster.good_set"
    # Only releases up to 1.1 posted these two.
    SET_ATTACKS_ANYWAY = "monster.set_attacks_anyway"
    KEEP_ATTACKS = "monster.keep_attacks"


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
    return _attack_table(await request.read(all_types))


@control(SharedAction.CHOOSE_ATTACKS, ReplyMode.PRIVATE)
@control(TrainingAction.KEEP_ATTACKS)
async def choose_attacks(request: Request, monster_id: int) -> Reply:
    if monster_id == ACTIVE:
        return await _attack_menu(request, await request.write(monsters.active_or_starter))
    return await _attack_menu(request, await request.read(monsters.show, monster_id))


@control(TrainingAction.SET_ATTACKS)
async def set_attacks(request: Request, monster_id: int, *bits: int) -> Reply:
    monster = await request.write(monsters.set_attacks, monster_id, attacks_in(*bits))
    return await _attack_menu(request, monster, is_changed=True)


@control(TrainingAction.SET_ATTACKS_ANYWAY)
async def set_attacks_anyway(
    request: Request, monster_id: int, bits: int, accepted_loss: int
) -> Reply:
    return await set_attacks(request, monster_id, bits)


@control(TrainingAction.GOOD_SET)
async def teach_good_set(request: Request, monster_id: int) -> Reply:
    return await set_attacks(request, monster_id, bits_of(suggested_attacks()))


@control(SharedAction.FILL_SLOTS, ReplyMode.PRIVATE)
async def fill_slots(request: Request, monster_id: int) -> Reply:
    monster = await request.write(monsters.fill_slots, monster_id)
    return await _attack_menu(request, monster, is_changed=True)


def lesson_card(taught: Lesson) -> Reply:
    title, *news = lesson_news(taught, name_of(taught.monster))
    return monster_card(taught.monster, title, *news, colour=GREEN, learned=taught.learned)


async def _attack_menu(
    request: Request, monster: OwnedMonster, *, is_changed: bool = False
) -> Reply:
    name, world = name_of(monster), await request.read(all_types)
    options = [_attack_option(monster, attack, world) for attack in strongest_first(BASE_DAMAGE)]
    prompt = _("Choose up to {limit} attacks", limit=MAX_ATTACKS)
    attacks = menu(prompt, options, TrainingAction.SET_ATTACKS, monster.id, max_values=MAX_ATTACKS)
    buttons = [] if monster.knows_only_wait else [spar_button(monster.id)]
    if monster.attacks.keys() != set(suggested_attacks()):
        label = pgettext("button", "Pick four for me")
        buttons.append(
            button(label, TrainingAction.GOOD_SET, monster.id, style=ButtonStyle.success)
        )
    is_ready = is_changed and not monster.knows_only_wait
    return monster_card(
        monster,
        _("{name} is ready to fight", name=name)
        if is_ready
        else _("Choose attacks for {name}", name=name),
        _("An empty slot is a wasted turn in a fight.") if monster.empty_slots else "",
        colour=GREEN if is_ready else BLUE,
        rows=[[attacks], buttons],
    )


def _attack_table(world: list[str]) -> Reply:
    embed = card(
        _("Attacks"),
        _("A monster knows {limit} at most. One more replaces the weakest.", limit=MAX_ATTACKS),
    )
    for attack in strongest_first(BASE_DAMAGE):
        usual = (
            _("The same against all of this world's types")
            if BASE_DAMAGE[attack]
            else pgettext("attack", "Does nothing")
        )
        effects = [plain(effect, _EFFECT_LENGTH) for effect in _effects(attack, world)]
        add_list(embed, attack_line(attack), effects or [usual])
    return Reply(embed, [[choose_attacks_button()]])


def _attack_option(monster: OwnedMonster, attack: str, world: list[str]) -> SelectOption:
    # A lone Wait is left unticked, or it would take one of a newcomer's four slots.
    is_chosen = attack in monster.attacks and not monster.knows_only_wait
    detail = " · ".join([damage_count(BASE_DAMAGE[attack]), *_effects(attack, world)])
    return option(attack_title(attack), ATTACK_BITS[attack], detail, is_chosen=is_chosen)


def _effects(attack: str, world: list[str]) -> list[str]:
    """Against the world's types if it has any of its own, and otherwise against all 18."""
    among = world if any(isinstance(type, OwnType) for type in world) else sorted(STANDARD_TYPES)
    return [
        f"{sign} {', '.join(names)}"
        for wanted, sign in _FACTOR_SIGNS.items()
        if (names := [type_name(type) for type in among if factor(attack, type) == wanted])
    ]
