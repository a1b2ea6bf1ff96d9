"""The screen of a catch, however it was made."""

from discord.utils import format_dt

from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import button
from kaijudex.discord_ui.framework.reply import Row
from kaijudex.discord_ui.framework.text import GAP, mention, plain
from kaijudex.discord_ui.shared.buttons import (
    SharedAction,
    album_button,
    catch_button,
    today_button,
)
from kaijudex.discord_ui.shared.cards import GREEN, card, thumbnail, type_label
from kaijudex.discord_ui.shared.monsters import card_buttons, name_of, new_species_line
from kaijudex.language import _, ngettext, pgettext
from kaijudex.rules.names import fingerprint
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.rules.species import MAX_DESCRIPTION_LENGTH
from kaijudex.services.catching import REPEAT_CATCH_EXP, Caught
from kaijudex.wording.monsters import star_row
from kaijudex.wording.pokedex import continent_name
from kaijudex.wording.types import rarity_name


def after_a_catch(monster: OwnedMonster, continent: str | int, catches_left: int) -> Row:
    again = catch_button(pgettext("button", "Catch again"), continent)
    return [again if catches_left else today_button(), *card_buttons(monster)]


def catch_card(caught: Caught, *news: str) -> Reply:
    monster, species, progress = caught.monster, caught.species, caught.progress
    rarity = f"**{rarity_name(species.rarity)}** {star_row(monster.stars)}"
    lines = [*news, f"{type_label(*monster.types)} · {rarity}"]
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
    album = album_button(caught.continent, species.name)
    rows = [[*after_a_catch(monster, caught.continent, caught.catches_left), album]]
    if keeper := caught.keeper:
        gain = {"exp": REPEAT_CATCH_EXP, "name": keeper.shown_name}
        label = pgettext("button", "Give it up: +{exp} exp for {name}", **gain)
        state = (monster.id, keeper.id, fingerprint(caught.continent))
        rows.append([button(label, SharedAction.GIVE_UP, *state)])
    return Reply(card(title, *lines, colour=GREEN), rows, thumbnail=thumbnail(monster.look))
