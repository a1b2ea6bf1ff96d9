"""A battle's result."""

from enum import StrEnum

import discord

from kaijudex.discord_ui.features.battles.replay import replay_button
from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import button
from kaijudex.discord_ui.framework.reply import Drawing, File
from kaijudex.discord_ui.framework.text import plain
from kaijudex.discord_ui.shared.cards import GREEN, RED, add_list, add_notes, card
from kaijudex.language import _, ngettext, pgettext
from kaijudex.pictures.battles import battle_chart
from kaijudex.rules.history import BattleSummary
from kaijudex.rules.quantities import some_of
from kaijudex.services.battle_excerpts import NAMES_SHOWN, WIDTH_SHOWN, Excerpt
from kaijudex.wording.battles import arrivals_count, defeated_count, headline


class BattleAction(StrEnum):
    TYPED_BATTLE = "battle.typed"
    NEW_BATTLE = "battle.new"


def battle_result(battle: BattleSummary, excerpt: Excerpt, *lines: str) -> Reply:
    first = battle.first_in_line
    waiting = ngettext("{count} still in line", "{count} still in line", excerpt.waiting)
    embed = card(
        headline(first and plain(first)),
        *lines,
        colour=RED if first else GREEN,
        footer=[
            _("Battle #{number}", number=str(battle.number)),
            arrivals_count(battle.arrivals),
            defeated_count(battle.defeated),
            waiting if excerpt.waiting else "",
        ],
    )
    if battle.defeated or not first:
        add_defeats(embed, excerpt)
    again = button(pgettext("button", "New battle"), BattleAction.NEW_BATTLE)
    return Reply(
        embed,
        [[replay_button(battle.number), again]],
        files=files_of(excerpt) + add_notes(embed, battle.notes),
        image=Drawing(battle_chart, excerpt.outline),
        image_name="battle.png",
    )


def add_defeats(embed: discord.Embed, excerpt: Excerpt) -> None:
    for guardian, (names, total) in excerpt.defeats.items():
        defeated = some_of([plain(name, WIDTH_SHOWN) for name in names], NAMES_SHOWN, total)
        # Translators: a heading above the monsters that Godzilla or Mothra has defeated.
        heading = _("{guardian} defeated", guardian=guardian)
        add_list(embed, heading, [defeated or pgettext("was defeated", "nobody")])


def files_of(excerpt: Excerpt) -> list[File]:
    return [File(name, data) for name, data in excerpt.files.items()]
