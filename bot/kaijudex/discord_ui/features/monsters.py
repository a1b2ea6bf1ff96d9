"""/monster: teaching attacks, the roster, and evolution."""

from typing import Literal

import discord
from discord import ButtonStyle, SelectOption, app_commands
from discord.app_commands import Range

from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS, button, menu, option, pager
from kaijudex.discord_ui.framework.text import GAP, mention, plain, unbroken
from kaijudex.discord_ui.shared import autocomplete, buttons, cards
from kaijudex.discord_ui.shared.autocomplete import YOURS, YOURS_OR_ACTIVE
from kaijudex.discord_ui.shared.monsters import (
    active_label,
    attack_line,
    level_detail,
    monster_card,
    monster_option,
    name_of,
    new_species_line,
    shiny_label,
    type_names,
)
from kaijudex.language import _, lazy, lazy_pgettext, ngettext, pgettext
from kaijudex.rules.elements import STANDARD_TYPES, STRONG, WEAK, factor
from kaijudex.rules.fights import suggested_attacks
from kaijudex.rules.monster import (
    BASE_DAMAGE,
    DEFAULT_HP,
    MAX_ATTACKS,
    attack_title,
    strongest_first,
)
from kaijudex.rules.names import fingerprint
from kaijudex.rules.owned_monster import Lesson, Loss, OwnedMonster
from kaijudex.rules.world import World
from kaijudex.services import monsters, worlds
from kaijudex.services.monsters import MAX_HP, Choice, Evolution, Order, Roster
from kaijudex.wording.fights import damage_count
from kaijudex.wording.monsters import lesson_news, offer_ended, star_row, warnings
from kaijudex.wording.types import type_name

_FACTOR_SIGNS = {STRONG: "×2", WEAK: "×½", 0: "×0"}
_EFFECT_LENGTH = 200
_MONSTERS_A_PAGE = 15
_ANY_TYPE = 0
_ORDERS = {
    Order.LEVEL: lazy_pgettext("sort order", "Highest level first"),
    Order.NAME: lazy_pgettext("sort order", "By name"),
    Order.NEWEST: lazy_pgettext("sort order", "Newest first"),
}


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
    world = await request.read(worlds.current)
    embed = cards.card(
        _("Attacks"),
        _("A monster knows {limit} at most. One more replaces the weakest.", limit=MAX_ATTACKS),
    )
    for attack in strongest_first(BASE_DAMAGE):
        usual = _("The same against all of this world's types")
        if not BASE_DAMAGE[attack]:
            usual = pgettext("attack", "Does nothing")
        effects = [plain(effect, _EFFECT_LENGTH) for effect in _effects(attack, world)]
        cards.add_list(embed, attack_line(attack), effects or [usual])
    return Reply(embed, [[buttons.choose_attacks_button()]])


@control(buttons.SharedAction.CHOOSE_ATTACKS, ReplyMode.PRIVATE)
async def choose_attacks(request: Request, monster_id: int) -> Reply:
    if monster_id == buttons.ACTIVE:
        return await _attack_menu(request, await request.write(monsters.active_or_starter))
    return await _attack_menu(request, await request.read(monsters.show, monster_id))


@control("monster.set_attacks")
async def set_attacks(request: Request, monster_id: int, *bits: int) -> Reply:
    monster = await request.write(monsters.set_attacks, monster_id, buttons.attacks_in(*bits))
    return await _attack_menu(request, monster, is_changed=True)


@control(buttons.SharedAction.FILL_SLOTS, ReplyMode.PRIVATE)
async def fill_slots(request: Request, monster_id: int) -> Reply:
    monster = await request.write(monsters.fill_slots, monster_id)
    return await _attack_menu(request, monster, is_changed=True)


def lesson_card(taught: Lesson) -> Reply:
    title, *news = lesson_news(taught, name_of(taught.monster))
    return monster_card(taught.monster, title, *news, colour=cards.GREEN, learned=taught.learned)


async def _attack_menu(
    request: Request, monster: OwnedMonster, *, is_changed: bool = False
) -> Reply:
    name, world = name_of(monster), await request.read(worlds.current)
    options = [_attack_option(monster, attack, world) for attack in strongest_first(BASE_DAMAGE)]
    prompt = _("Choose up to {limit} attacks", limit=MAX_ATTACKS)
    attacks = menu(prompt, options, set_attacks, monster.id, max_values=MAX_ATTACKS)
    row = [buttons.spar_button(monster.id)]
    if (good_set := buttons.bits_of(suggested_attacks())) != buttons.bits_of(monster.attacks):
        label = pgettext("button", "Pick four for me")
        row.append(button(label, set_attacks, monster.id, good_set, style=ButtonStyle.success))
    title, colour = _("Choose attacks for {name}", name=name), cards.BLUE
    if is_changed and not monster.knows_only_wait:
        title, colour = _("{name} is ready to fight", name=name), cards.GREEN
    tip = _("An empty slot is a wasted turn in a fight.") if monster.empty_slots else ""
    return monster_card(monster, title, tip, colour=colour, rows=[[attacks], row])


def _attack_option(monster: OwnedMonster, attack: str, world: World) -> SelectOption:
    # A lone Wait is left unticked, or it would take one of a newcomer's four slots.
    is_chosen = attack in monster.attacks and not monster.knows_only_wait
    detail = " · ".join([damage_count(BASE_DAMAGE[attack]), *_effects(attack, world)])
    return option(attack_title(attack), buttons.ATTACK_BITS[attack], detail, is_chosen=is_chosen)


def _effects(attack: str, world: World) -> list[str]:
    """Lists an attack's factors against the world's types if it has its own, or else all 18."""
    among = list(map(world.type, world.types)) if world.plays_as else sorted(STANDARD_TYPES)
    return [
        f"{sign} {', '.join(names)}"
        for wanted, sign in _FACTOR_SIGNS.items()
        if (names := [type_name(type) for type in among if factor(attack, type) == wanted])
    ]


@slash_command("monster create", ReplyMode.PERSONAL)
@app_commands.describe(
    name="What to call it", hp=f"Its own HP. Fights even it out. Default: {DEFAULT_HP}"
)
async def create(request: Request, name: str, hp: Range[int, 1, MAX_HP] = DEFAULT_HP) -> Reply:
    """Make a Normal monster, which becomes your active one"""
    monster = await request.write(monsters.create, name, hp)
    return monster_card(monster, _("{name} joins you", name=name_of(monster)), colour=cards.GREEN)


@slash_command("monster show", ReplyMode.PERSONAL)
@app_commands.describe(monster=YOURS_OR_ACTIVE)
@app_commands.autocomplete(monster=autocomplete.own_monsters)
async def show(request: Request, monster: str | None = None) -> Reply:
    """A monster's level, types, HP and attacks"""
    return monster_card(await request.read(monsters.show, monster))


@control(buttons.SharedAction.SHOW, ReplyMode.PRIVATE)
async def open_card(request: Request, monster_id: int) -> Reply:
    return monster_card(await request.read(monsters.show, monster_id))


@slash_command("monster list", ReplyMode.PERSONAL)
@app_commands.describe(
    member="Whose monsters. Default: yours", type="Only those of this type", sort="What to sort by"
)
@app_commands.autocomplete(type=autocomplete.types)
async def list_monsters(
    request: Request,
    member: discord.Member | discord.User | None = None,
    type: str | None = None,
    sort: Literal["level", "name", "newest"] | None = None,
) -> Reply:
    """Your monsters, or another member's"""
    owner_id = member.id if member else request.actor.user_id
    is_visit = owner_id != request.actor.user_id
    order = Order[sort.upper()] if sort else Order.LEVEL if is_visit else Order.ACTIVE_FIRST
    found = await request.read(monsters.roster, owner_id, type, order)
    return _roster_card(found, owner_id, is_visit, order, 0)


@control("monster.filtered_page")
async def turn_page(
    request: Request, owner_id: int, is_visit: int, type: int, order: int, page: int
) -> Reply:
    wanted, sort = None if type == _ANY_TYPE else type, buttons.meaning_of(order, list(Order))
    found = await request.read(monsters.roster, owner_id, wanted, sort)
    return _roster_card(found, owner_id, bool(is_visit), sort, page)


@slash_command("monster select", ReplyMode.PERSONAL)
@app_commands.describe(monster=YOURS)
@app_commands.autocomplete(monster=autocomplete.own_monsters)
async def select(request: Request, monster: str) -> Reply:
    """Choose the monster that learns and fights by default"""
    return _selected_card(await request.write(monsters.select, monster))


@control(buttons.SharedAction.MAKE_ACTIVE, ReplyMode.PRIVATE)
async def make_active(request: Request, monster_id: int) -> Reply:
    return _selected_card(await request.write(monsters.select, monster_id))


@slash_command("monster rename", ReplyMode.PERSONAL)
@app_commands.describe(monster=YOURS, name="Its new name")
@app_commands.autocomplete(monster=autocomplete.own_monsters)
async def rename(request: Request, monster: str, name: str) -> Reply:
    """Give a monster a new name"""
    renamed, ends_an_offer = await request.write(monsters.rename, monster, name)
    news = offer_ended(name_of(renamed)) if ends_an_offer else ""
    return monster_card(
        renamed, _("Renamed to {name}", name=name_of(renamed)), news, colour=cards.GREEN
    )


@slash_command("monster release", ReplyMode.PRIVATE)
@app_commands.describe(monster=YOURS)
@app_commands.autocomplete(monster=autocomplete.own_monsters)
async def release(request: Request, monster: str) -> Reply:
    """Let a monster go for good. Asks first"""
    leaving, losses = await request.read(monsters.leaving, monster)
    cost = lazy("It is level {level}, and leaves for good with its attacks and exp.")
    lines = [cost(level=leaving.level), *(f"⚠️ **{warning}**" for warning in warnings(losses))]
    embed = cards.card(_("Release {name}?", name=name_of(leaving)), *lines, colour=cards.AMBER)
    row = buttons.confirmation(pgettext("button", "Release"), confirm_release, leaving.id, losses)
    return Reply(embed, [row], thumbnail=cards.thumbnail(leaving.look))


@control("monster.release")
async def confirm_release(request: Request, monster_id: int, warned_of: int) -> Reply:
    monster, successor = await request.write(monsters.release, monster_id, Loss(warned_of))
    news = _("**{name}** was released.", name=name_of(monster))
    if successor:
        return cards.notice(
            " ".join([news, _("**{name}** is now active.", name=name_of(successor))])
        )
    return cards.notice(news, [buttons.catch_button(pgettext("button", "Catch another"))])


def _selected_card(monster: OwnedMonster) -> Reply:
    return monster_card(
        monster, _("{name} is now active", name=name_of(monster)), colour=cards.GREEN
    )


def _roster_card(found: Roster, owner_id: int, is_visit: bool, order: Order, number: int) -> Reply:
    """Shows a page of a roster. A visitor is not told the active one, which a challenge hides."""
    listed, member, type = (
        found.monsters,
        mention(owner_id),
        found.type and cards.type_label(found.type),
    )
    if not listed:
        text = (
            _("{member} has no monster of the type {type}.", member=member, type=type)
            if type
            else _("{member} has no monster yet.", member=member)
        )
        return cards.notice(
            text, [] if is_visit else [buttons.catch_button(pgettext("button", "Catch one"))]
        )
    shown, page = cards.page_of(listed, number, _MONSTERS_A_PAGE)
    count = ngettext("{count} monster", "{count} monsters", len(listed))
    embed = cards.card(
        f"{count} · {type}" if type else count,
        _("Trained by {member}", member=member),
        *(_roster_line(monster, is_visit) for monster in shown),
        footer=[_ORDERS[order]() if order in _ORDERS else "", cards.page_label(page)],
    )
    options = list(map(monster_option, shown))
    state = (owner_id, is_visit, fingerprint(str(found.type)) if found.type else _ANY_TYPE, order)
    rows = [
        [] if is_visit else [menu(_("Open a monster's card"), options, buttons.SharedAction.SHOW)],
        pager(page, turn_page, *state),
    ]
    return Reply(embed, rows, thumbnail=cards.thumbnail(listed[0].look))


def _roster_line(monster: OwnedMonster, is_visit: bool) -> str:
    icons = "".join(map(cards.type_icon, monster.types))
    details = [level_detail(monster.level), shiny_label(monster)]
    if monster.is_active and not is_visit:
        details.append(active_label())
    if monster.can_evolve:
        details.append(pgettext("monster", "can evolve"))
    name = f"{icons} **{name_of(monster)}** {star_row(monster.stars)}"
    return " · ".join([name, *map(unbroken, filter(None, details))])


@slash_command("monster evolve", ReplyMode.PERSONAL)
@app_commands.describe(monster=YOURS_OR_ACTIVE)
@app_commands.autocomplete(monster=autocomplete.ready_to_evolve)
async def evolve(request: Request, monster: str | None = None) -> Reply:
    """Evolve a monster whose level is high enough"""
    return _evolution_card(await request.write(monsters.evolve, monster))


@control(buttons.SharedAction.EVOLVE, ReplyMode.PERSONAL)
@control("monster.evolve_into")
async def evolve_by_id(
    request: Request, monster_id: int, was: int, into: int | None = None
) -> Reply:
    return _evolution_card(await request.write(monsters.evolve_by_id, monster_id, was, into))


@control("monster.evolution_page")
async def turn_evolutions(request: Request, monster_id: int, page: int) -> Reply:
    return _choice_card(await request.read(monsters.evolution_choice, monster_id), page)


def _evolution_card(result: Evolution | Choice) -> Reply:
    if isinstance(result, Choice):
        return _choice_card(result, 0)
    monster = result.monster
    was, species = name_of(result.before), plain(monster.shown_species or "")
    title = _("{name} evolved into {species}!", name=was, species=species)
    news = [
        _("Raised by {member}.", member=mention(result.user_id)),
        new_species_line() if result.is_new_species else "",
        offer_ended(was) if result.ends_an_offer else "",
    ]
    return monster_card(monster, title, *news, colour=cards.GREEN)


def _choice_card(choice: Choice, number: int) -> Reply:
    monster, world = choice.monster, choice.world
    shown, page = cards.page_of(choice.ways, number, MAX_OPTIONS)
    embed = cards.card(
        _("What will {name} become?", name=name_of(monster)),
        _("It keeps its exp and attacks. There is no way back."),
        GAP,
        *(
            f"**{cards.brief(s.shown_name)}** {star_row(world.stars(s))} · "
            + cards.type_label(*world.types_of(s))
            for s in shown
        ),
        footer=[cards.page_label(page)],
    )
    options = [
        option(way.shown_name, fingerprint(way.name), type_names(way.types)) for way in shown
    ]
    was = fingerprint(monster.species or "")
    rows = [
        [menu(_("Evolve into…"), options, evolve_by_id, monster.id, was)],
        pager(page, turn_evolutions, monster.id),
    ]
    return Reply(embed, rows, thumbnail=cards.thumbnail(monster.look))
