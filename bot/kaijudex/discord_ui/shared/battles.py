"""A battle's result, which both /battle and /history show."""

from collections.abc import Callable
from typing import TypeVar

import discord

from kaijudex.discord_ui.framework import Reply, Request
from kaijudex.discord_ui.framework.controls import Button, button
from kaijudex.discord_ui.framework.reply import Drawing, File
from kaijudex.discord_ui.framework.request import MAX_LIGHT_FILE_BYTES
from kaijudex.discord_ui.framework.text import plain
from kaijudex.discord_ui.shared.buttons import SharedAction
from kaijudex.discord_ui.shared.cards import GREEN, RED, add_list, add_notes, card
from kaijudex.formats.battle_record import unpacked_size
from kaijudex.language import _, ngettext, pgettext
from kaijudex.pictures.battles import battle_chart
from kaijudex.rules.history import BattleSummary
from kaijudex.rules.showing import some_of
from kaijudex.services import history
from kaijudex.wording import battles
from kaijudex.wording.battles import Excerpt

T = TypeVar("T")


def battle_result(battle: BattleSummary, excerpt: Excerpt, *lines: str) -> Reply:
    first = battle.first_in_line
    waiting = ngettext("{count} still in line", "{count} still in line", excerpt.waiting)
    embed = card(
        battles.headline(first and plain(first)),
        *lines,
        colour=RED if first else GREEN,
        footer=[
            _("Battle #{number}", number=str(battle.number)),
            battles.arrivals_count(battle.arrivals),
            battles.defeated_count(battle.defeated),
            waiting if excerpt.waiting else "",
        ],
    )
    if battle.defeated or not first:
        add_defeats(embed, excerpt)
    again = button(pgettext("button", "New battle"), SharedAction.NEW_BATTLE)
    return Reply(
        embed,
        [[replay_button(battle.number), again]],
        files=files_of(excerpt) + add_notes(embed, battle.notes),
        image=Drawing(battle_chart, excerpt.outline),
        image_name="battle.png",
    )


def add_defeats(embed: discord.Embed, excerpt: Excerpt) -> None:
    for guardian, (names, total) in excerpt.defeats.items():
        defeated = some_of(
            [plain(name, battles.WIDTH_SHOWN) for name in names], battles.NAMES_SHOWN, total
        )
        # Translators: a heading above the monsters that Godzilla or Mothra has defeated.
        heading = _("{guardian} defeated", guardian=guardian)
        add_list(embed, heading, [defeated or pgettext("was defeated", "nobody")])


def files_of(excerpt: Excerpt) -> list[File]:
    return [File(name, data) for name, data in excerpt.files.items()]


async def parse_stored(
    request: Request, reader: Callable[[bytes], T], number: int, packed: bytes
) -> T:
    """Runs a function of a battle's packed arrivals. Large ones are loaded only in their turn."""
    if not packed:
        _battle, packed = await request.run_slowly(history.battle, number)
    return await request.parse(reader, packed, unpacked_size(packed, MAX_LIGHT_FILE_BYTES + 1))


def replay_button(number: int) -> Button:
    label = pgettext("button", "Replay")
    return button(label, SharedAction.REPLAY, number, style=discord.ButtonStyle.primary, emoji="▶️")
