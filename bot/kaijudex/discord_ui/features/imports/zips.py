"""Importing a zip: its progress, and the preview of one that has pictures alone."""

import io
from time import monotonic

from discord import ButtonStyle

from kaijudex.discord_ui.features.imports.ids import ImportAction
from kaijudex.discord_ui.features.imports.preview import POKEDEX_CHANGED, add_art
from kaijudex.discord_ui.features.imports.questions import cancel_button
from kaijudex.discord_ui.framework import Reply, Request, control
from kaijudex.discord_ui.framework.controls import button
from kaijudex.discord_ui.shared.cards import AMBER, add_notes, card, notice
from kaijudex.formats.pokedex.choices import Draft
from kaijudex.formats.world_zip import WorldZip, open_zip
from kaijudex.language import _, ngettext, pgettext
from kaijudex.services.pokedex import art_import, imports, zips

# The dispatcher gives up after two minutes.
_MAX_SECONDS = 90
_SECONDS_BETWEEN_EDITS = 2


async def opened(request: Request, data: bytes) -> WorldZip | None:
    pool, server_id = request.workers.small_files, request.actor.server_id
    return await pool.run_in_turn(server_id, open_zip, io.BytesIO(data), _MAX_SECONDS)


async def hold(request: Request, archive: WorldZip, draft: Draft) -> int:
    """Stores the pictures a few at a time, so that other servers' slow work runs in between."""
    file_id, shown_at = await request.run_slowly(zips.hold, archive, draft), monotonic()
    while archive.done < archive.total:
        if monotonic() - shown_at >= _SECONDS_BETWEEN_EDITS:
            line = _("Reading pictures: {done} of {total}…", done=archive.done, total=archive.total)
            await request.show_progress(line)
            shown_at = monotonic()
        await request.run_slowly(zips.hold_more, archive, file_id)
    return file_id


def preview_pictures(plan: art_import.ArtPlan, file_id: int) -> Reply:
    embed = card(_("Add these pictures to the Pokédex?"), colour=AMBER)
    add_art(embed, plan)
    state = (ImportAction.IMPORT_PICTURES, file_id, plan.version)
    buttons = [
        button(pgettext("button", "Import"), *state, style=ButtonStyle.primary),
        cancel_button(file_id),
    ]
    return Reply(embed, [buttons], add_notes(embed, plan.notes))


@control(ImportAction.IMPORT_PICTURES)
async def import_pictures(request: Request, file_id: int, replaces: int) -> Reply:
    await request.read(imports.held_draft, file_id)
    plan = await request.run_slowly(art_import.plan, file_id, None)
    if plan.version != replaces:
        reply = preview_pictures(plan, file_id)
        reply.embed.description = f"⚠️ {POKEDEX_CHANGED()}"
        return reply
    await request.run_slowly(art_import.import_pictures, file_id, plan)
    return notice(ngettext("Stored {count} picture.", "Stored {count} pictures.", len(plan.keys)))
