"""/leaderboard"""

from discord.utils import format_dt

from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.controls import button, pager
from kaijudex.discord_ui.framework.text import GAP, mention
from kaijudex.discord_ui.shared.buttons import catch_button, meaning_of
from kaijudex.discord_ui.shared.cards import card, page_label
from kaijudex.language import _, lazy_pgettext, ngettext, pgettext
from kaijudex.services.leaderboard import Measure, RankedMember, rank

_MEASURES = {
    Measure.EXP: lazy_pgettext("leaderboard", "Exp"),
    Measure.EXP_THIS_WEEK: lazy_pgettext("leaderboard", "This week"),
    Measure.SPECIES_CAUGHT: lazy_pgettext("leaderboard", "Species caught"),
    Measure.INVADERS_FELLED: lazy_pgettext("leaderboard", "Invaders felled"),
}
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


@slash_command("leaderboard", ReplyMode.PERSONAL)
async def leaderboard(request: Request) -> Reply:
    """Members ranked by exp, exp this week, species caught and invaders felled"""
    return await turn_page(request, Measure.EXP)


@control("leaderboard.page")
async def turn_page(request: Request, measure: int, page: int = 0) -> Reply:
    board = await request.read(rank, meaning_of(measure, list(Measure)), page)
    lines = [_line(standing, board.measure) for standing in board.standings]
    if board.week_ends_at:
        lines = lines or [_("Nobody has earned exp this week yet.")]
        lines += [GAP, _("A new week begins {when}.", when=format_dt(board.week_ends_at, "R"))]
    elif not lines:
        embed = card(_("Leaderboard"), _("Nobody has scored yet."))
        return Reply(embed, [[catch_button(pgettext("button", "Be the first"))]])
    title = _("Leaderboard: {measure}", measure=_MEASURES[board.measure]())
    measures = [
        button(name(), turn_page, each, disabled=each is board.measure)
        for each, name in _MEASURES.items()
    ]
    pages = pager(board.paging, turn_page, board.measure)
    return Reply(card(title, *lines, footer=[page_label(board.paging)]), [measures, pages])


def _line(standing: RankedMember, measure: Measure) -> str:
    exp, caught, felled = standing.totals
    totals: dict[Measure, str]
    if measure is Measure.EXP_THIS_WEEK:
        totals = {measure: _("{exp} exp", exp=standing.score)}
    else:
        totals = {
            Measure.EXP: _("{exp} exp", exp=exp),
            # Translators: counts species.
            Measure.SPECIES_CAUGHT: ngettext("{count} caught", "{count} caught", caught),
            # Translators: counts invaders.
            Measure.INVADERS_FELLED: ngettext("{count} felled", "{count} felled", felled),
        }
    totals[measure] = f"**{totals[measure]}**"
    medal = _MEDALS.get(standing.rank) if standing.score else None
    rank = medal or f"`{standing.rank}`"
    return f"{rank} {mention(standing.user_id)} · {' · '.join(totals.values())}"
