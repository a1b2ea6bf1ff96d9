"""A monster's card, a catch's card, and the lines and buttons that other screens borrow."""

from collections.abc import Iterable, Sequence

from discord import ButtonStyle, Embed, SelectOption
from discord.utils import format_dt

from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import MAX_BUTTONS_IN_A_ROW, Button, button, option
from kaijudex.discord_ui.framework.reply import Row
from kaijudex.discord_ui.framework.text import GAP, mention, plain, unbroken
from kaijudex.discord_ui.shared import buttons, cards
from kaijudex.discord_ui.shared.buttons import SharedAction
from kaijudex.language import _, ngettext, pgettext
from kaijudex.rules.elements import ELEMENT_OF, Type
from kaijudex.rules.fights import fighting_hp
from kaijudex.rules.monster import (
    BASE_DAMAGE,
    DEFAULT_HP,
    DEFAULT_TYPE,
    MAX_ATTACKS,
    attack_title,
    strongest_first,
)
from kaijudex.rules.names import fingerprint
from kaijudex.rules.owned_monster import EXP_PER_LEVEL, OwnedMonster, Reward, exp_at_level
from kaijudex.rules.species import MAX_DESCRIPTION_LENGTH
from kaijudex.services.catching import REPEAT_CATCH_EXP, Caught
from kaijudex.wording.fights import as_sentence, damage_count, owned_by
from kaijudex.wording.monsters import star_row
from kaijudex.wording.pokedex import continent_name
from kaijudex.wording.types import rarity_name, type_name


def name_of(monster: OwnedMonster) -> str:
    return plain(monster.shown_name)


def kind_line(monster: OwnedMonster) -> str:
    """Shows a monster's types, after its species if its name does not tell that."""
    types = " · ".join(filter(None, [cards.type_label(*monster.types), shiny_label(monster)]))
    if monster.has_given_name and monster.shown_species:
        return f"{cards.brief(monster.shown_species)} · {types}"
    return types


def new_species_line() -> str:
    return "🆕 " + _("New in your Pokédex!")


def shiny_label(monster: OwnedMonster) -> str:
    return "✨\u00a0" + pgettext("monster", "Shiny") if monster.is_shiny else ""


def active_label() -> str:
    return "📌 " + pgettext("monster", "active")


def type_names(types: Sequence[Type]) -> str:
    """Joins types as `Grass/Poison`, for a menu, where there is no Markdown."""
    return "/".join(map(type_name, types))


def attack_names(monster: OwnedMonster) -> str:
    if monster.knows_only_wait:
        return _("No attacks yet")
    return ", ".join(map(attack_title, strongest_first(monster.attacks)))


def attack_with_damage(attack: str) -> str:
    return f"{attack_title(attack)} · {damage_count(BASE_DAMAGE[attack])}"


def level_label(level: int) -> str:
    return _("Level {level}", level=level)


def rank_label(monster: OwnedMonster) -> str:
    return f"{star_row(monster.stars)} · {level_label(monster.level)}"


def level_detail(level: int) -> str:
    return unbroken(pgettext("after a name", "level {level}", level=level))


def see_button(monster: OwnedMonster) -> Button:
    """Makes a button that opens the monster's card, for its owner only."""
    return button(
        pgettext("button", "See {name}", name=monster.shown_name), SharedAction.SHOW, monster.id
    )


def attack_line(attack: str, *, is_new: bool = False) -> str:
    icon = cards.type_icon(ELEMENT_OF[attack]) if attack in ELEMENT_OF else "💤"
    text = attack_with_damage(attack)
    return f"{icon} **{text}** 🆕" if is_new else f"{icon} {text}"


def monster_card(
    monster: OwnedMonster,
    title: str = "",
    *news: str,
    colour: int = cards.BLUE,
    learned: str | None = None,
    rows: Sequence[Row] = (),
) -> Reply:
    """Shows one monster, whole. The title and the news are Markdown."""
    embed = cards.card(title or name_of(monster), *news, colour=colour)
    _add_vitals(embed, monster)
    slots = [attack_line(one, is_new=one == learned) for one in strongest_first(monster.attacks)]
    heading = _("Attacks ({known} of {limit})", known=len(monster.attacks), limit=MAX_ATTACKS)
    cards.add_list(embed, heading, slots + ["▫️ " + _("*Empty slot*")] * (MAX_ATTACKS - len(slots)))
    rows = [*(rows or [card_buttons(monster)]), evolve_buttons([monster])]
    return Reply(embed, rows, thumbnail=cards.thumbnail(monster.look))


def card_buttons(monster: OwnedMonster) -> list[Button]:
    """Makes the buttons under a card. While a slot is empty, Choose attacks is the coloured one."""
    choose, spar = buttons.choose_attacks_button(monster.id), buttons.spar_button(monster.id)
    if len(monster.attacks) < MAX_ATTACKS:
        choose.style, spar.style = ButtonStyle.primary, ButtonStyle.secondary
    row = [choose, spar]
    if not monster.is_active:
        row.append(button(pgettext("button", "Make active"), SharedAction.MAKE_ACTIVE, monster.id))
    return row


def monster_option(monster: OwnedMonster) -> SelectOption:
    species = monster.shown_species if monster.has_given_name else None
    details = [species, rank_label(monster), type_names(monster.types), shiny_label(monster)]
    return option(monster.shown_name, monster.id, " · ".join(filter(None, details)))


def _add_vitals(embed: Embed, monster: OwnedMonster) -> None:
    filled = monster.exp % EXP_PER_LEVEL
    exp = _(
        "{exp} of {next_level} exp", exp=monster.exp, next_level=exp_at_level(monster.level + 1)
    )
    lines = [
        f"{'▰' * filled}{'▱' * (EXP_PER_LEVEL - filled)} {exp}",
        kind_line(monster),
        f"❤️ {_hp_line(monster)}",
    ]
    if monster.next_star_at:
        star = _("Level {level} brings a star, and so more HP", level=monster.next_star_at)
        lines.append(f"⭐ {star}")
    more = monster.evolved_stars - monster.species_stars
    gain = f" · +{star_row(more)}" if more > 0 else ""
    if monster.can_evolve:
        lines.append("✨ " + _("Ready to evolve") + gain)
    elif monster.evolves_at:
        lines.append("🌱 " + _("Evolves at level {level}", level=monster.evolves_at) + gain)
    active = f" · {active_label()}" if monster.is_active else ""
    cards.add_list(embed, rank_label(monster) + active, lines)


def _hp_line(monster: OwnedMonster) -> str:
    hp, usual = (fighting_hp(types, monster.stars) for types in (monster.types, [DEFAULT_TYPE]))
    if hp > usual:
        parts = [_("{hp} HP in a fight, as its type is easy to hurt", hp=hp)]
    elif hp < usual:
        parts = [_("{hp} HP in a fight, as its type is hard to hurt", hp=hp)]
    else:
        parts = [_("{hp} HP in a fight", hp=hp)]
    if monster.species is None and monster.max_hp != DEFAULT_HP:
        own = pgettext("after a monster's HP", "its own {hp} HP plays no part", hp=monster.max_hp)
        parts.append(own)
    return " · ".join(parts)


def reward_line(reward: Reward, *, name_owner: bool = True) -> str:
    """Words a reward in Markdown, as `Ann's Weedle: +5 exp · level 5! · ready to evolve`."""
    monster = reward.monster
    name = owned_name(reward) if name_owner else plain(monster.shown_name)
    news = [exp_line(name, reward.exp)]
    if reward.levelled_up:
        news.append(unbroken(pgettext("level gained", "**level {level}!**", level=monster.level)))
    if monster.stars > reward.before.stars:
        news.append(unbroken(_("a new star: {stars}", stars=star_row(monster.stars))))
    if monster.can_evolve:
        news.append(pgettext("monster", "ready to evolve"))
    return " · ".join(news)


def exp_gain(exp: int) -> str:
    return unbroken(_("+{exp} exp", exp=exp))


def exp_line(name: str, exp: int) -> str:
    return _("{label}: {value}", label=name, value=exp_gain(exp))


def owned_name(reward: Reward) -> str:
    return with_owner(reward.user_id, name_of(reward.monster))


def with_owner(user_id: int | None, name: str) -> str:
    """Names a monster with its owner, to start a line. The name is Markdown."""
    named = owned_by(user_id, name, mention)
    return as_sentence(named) if user_id is None else named


def evolve_buttons(monsters: Iterable[OwnedMonster]) -> list[Button]:
    """Makes a button for each monster that can evolve, up to a row. Only its owner can use it."""
    return [
        button(
            pgettext("button", "Evolve {name}", name=monster.shown_name),
            SharedAction.EVOLVE,
            monster.id,
            fingerprint(monster.species or ""),
            style=ButtonStyle.success,
            emoji="✨",
        )
        for monster in monsters
        if monster.can_evolve
    ][:MAX_BUTTONS_IN_A_ROW]


def after_a_catch(monster: OwnedMonster, continent: str | int, catches_left: int) -> Row:
    again = buttons.catch_button(pgettext("button", "Catch again"), continent)
    return [again if catches_left else buttons.today_button(), *card_buttons(monster)]


def catch_card(caught: Caught, *news: str) -> Reply:
    monster, species, progress = caught.monster, caught.species, caught.progress
    rarity = f"**{rarity_name(species.rarity)}** {star_row(monster.stars)}"
    lines = [*news, f"{cards.type_label(*monster.types)} · {rarity}"]
    if species.description:
        lines.append(plain(species.shown_description, MAX_DESCRIPTION_LENGTH))
    lines += [
        GAP,
        new_species_line()
        if caught.is_new_species
        else _("A repeat. You keep it as {name}.", name=name_of(monster)),
        _(
            "{member} has {caught} of {total} in {continent}.",
            member=mention(caught.user_id),
            caught=progress.caught,
            total=progress.total,
            continent=plain(continent_name(caught.continent)),
        ),
        ngettext("{count} catch left today.", "{count} catches left today.", caught.catches_left)
        if caught.catches_left
        else _("More catches {when}.", when=format_dt(caught.renews_at, "R")),
    ]
    name = plain(species.shown_name)
    if monster.is_shiny:
        title = "✨ " + _("You caught a shiny {name}!", name=name)
    else:
        title = _("You caught {name}!", name=name)
    album = buttons.album_button(caught.continent, species.name)
    rows = [[*after_a_catch(monster, caught.continent, caught.catches_left), album]]
    if keeper := caught.keeper:
        gain = {"exp": REPEAT_CATCH_EXP, "name": keeper.shown_name}
        label = pgettext("button", "Give it up: +{exp} exp for {name}", **gain)
        state = (monster.id, keeper.id, fingerprint(caught.continent))
        rows.append([button(label, SharedAction.GIVE_UP, *state)])
    return Reply(
        cards.card(title, *lines, colour=cards.GREEN), rows, thumbnail=cards.thumbnail(monster.look)
    )
