"""The screen of a catch, however it was made."""

from discord.utils import format_dt

from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import button
from kaijudex.discord_ui.framework.text import GAP, mention, plain
from kaijudex.discord_ui.shared.buttons import SharedAction, catch_button
from kaijudex.discord_ui.shared.cards import GREEN, card, type_label
from kaijudex.discord_ui.shared.monsters import NEW_SPECIES, name_of, training_buttons
from kaijudex.discord_ui.shared.portraits import thumbnail
from kaijudex.rules.fingerprints import fingerprint
from kaijudex.rules.growth import REPEAT_CATCH_EXP
from kaijudex.rules.species import MAX_DESCRIPTION_LENGTH
from kaijudex.services.catching import Caught
from kaijudex.wording.counts import counted


def catch_card(caught: Caught, *news: str) -> Reply:
    monster, species, progress = caught.monster, caught.species, caught.progress
    lines = [*news, f"{type_label(*monster.types)} · **{species.rarity.capitalize()}**"]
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
        rows.append([button(label, SharedAction.GIVE_UP, *state)])
    return Reply(embed, rows, thumbnail=thumbnail(monster.look))
