"""/catch, and giving up a repeat."""

from enum import StrEnum

from discord import app_commands
from discord.utils import format_dt

from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.controls import button
from kaijudex.discord_ui.framework.text import GAP, mention, plain
from kaijudex.discord_ui.shared import autocomplete
from kaijudex.discord_ui.shared.buttons import ANYWHERE, SharedAction, catch_button
from kaijudex.discord_ui.shared.cards import GREEN, card, type_label
from kaijudex.discord_ui.shared.monsters import NEW_SPECIES, monster_card, name_of, training_buttons
from kaijudex.discord_ui.shared.portraits import thumbnail
from kaijudex.discord_ui.shared.rewards import reward_line
from kaijudex.rules.fingerprints import fingerprint
from kaijudex.rules.growth import REPEAT_CATCH_EXP
from kaijudex.rules.species import MAX_DESCRIPTION_LENGTH
from kaijudex.services import catching
from kaijudex.services.catching import Caught, GivenUp
from kaijudex.wording.counts import counted


class CatchAction(StrEnum):
    GIVE_UP = "monster.give_up"


@slash_command("catch", ReplyMode.PERSONAL)
@app_commands.describe(continent="Where to look")
@app_commands.autocomplete(continent=autocomplete.continents)
async def catch(request: Request, continent: str) -> Reply:
    """Catch one of the species that live on a continent"""
    return _catch_card(await request.write(catching.catch, continent))


@control(SharedAction.CATCH, ReplyMode.PERSONAL)
async def catch_there(request: Request, continent: int) -> Reply:
    where = None if continent == ANYWHERE else continent
    return _catch_card(await request.write(catching.catch, where))


@control(CatchAction.GIVE_UP)
async def give_up(request: Request, spare_id: int, keeper_id: int, continent: int) -> Reply:
    return _given_up_card(await request.write(catching.give_up, spare_id, keeper_id), continent)


def _catch_card(caught: Caught) -> Reply:
    monster, species, progress = caught.monster, caught.species, caught.progress
    lines = [f"{type_label(*monster.types)} · **{species.rarity.capitalize()}**"]
    if species.description:
        lines.append(plain(species.description, MAX_DESCRIPTION_LENGTH))
    lines += [
        GAP,
        NEW_SPECIES if caught.is_new_species else f"A repeat. You keep it as {name_of(monster)}.",
        f"{mention(caught.user_id)} has {progress.caught:,} of {progress.total:,} "
        f"in {plain(caught.continent)}.",
        f"{counted(caught.catches_left, 'catch', 'catches')} left today."
        if caught.catches_left
        else f"More catches {format_dt(caught.renews_at, 'R')}.",
    ]
    embed = card(f"You caught {plain(species.shown_name)}!", *lines, colour=GREEN)
    onward = [catch_button("Catch again", caught.continent)] if caught.catches_left else []
    rows = [onward + training_buttons(monster)]
    if keeper := caught.keeper:
        label = f"Give it up: +{REPEAT_CATCH_EXP} exp for {keeper.shown_name}"
        state = (monster.id, keeper.id, fingerprint(caught.continent))
        rows.append([button(label, CatchAction.GIVE_UP, *state)])
    return Reply(embed, rows, thumbnail=thumbnail(monster.look))


def _given_up_card(result: GivenUp, continent: int) -> Reply:
    keeper = result.reward.monster
    onward = [catch_button("Catch again", continent)] if result.catches_left else []
    return monster_card(
        keeper,
        f"{name_of(result.spare)} went back to the wild",
        reward_line(result.reward),
        colour=GREEN,
        rows=[onward + training_buttons(keeper)],
    )
