"""/leaderboard"""

from enum import StrEnum

from kaijudex.discord_ui.framework import (
    Reply,
    ReplyMode,
    Request,
    control,
    out_of_date,
    slash_command,
)
from kaijudex.discord_ui.framework.controls import button, pager
from kaijudex.discord_ui.framework.text import mention
from kaijudex.discord_ui.shared.buttons import catch_button
from kaijudex.discord_ui.shared.cards import card, page_label
from kaijudex.rules.leaderboard import MEASURES, Leaderboard, RankedMember
from kaijudex.services.leaderboard import rank

_UNITS = ("exp", "caught", "felled")
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


class LeaderboardAction(StrEnum):
    PAGE = "leaderboard.page"
    MEASURE = "leaderboard.measure"


@slash_command("leaderboard", ReplyMode.PERSONAL)
async def leaderboard(request: Request) -> Reply:
    """Members ranked by exp, species caught and invaders felled"""
    return _ranking(await request.read(rank))


@control(LeaderboardAction.MEASURE)
@control(LeaderboardAction.PAGE)
async def turn_page(request: Request, measure: int, page: int = 0) -> Reply:
    if measure >= len(MEASURES):
        raise out_of_date()
    return _ranking(await request.read(rank, measure, page))


def _ranking(board: Leaderboard) -> Reply:
    if not board.standings:
        return Reply(
            card("Leaderboard", "Nobody has scored yet."), [[catch_button("Be the first")]]
        )
    embed = card(
        f"Leaderboard: {MEASURES[board.measure]}",
        *(_line(standing, board.measure) for standing in board.standings),
        footer=[page_label(board.paging)],
    )
    measures = [
        button(name.capitalize(), LeaderboardAction.MEASURE, i, disabled=i == board.measure)
        for i, name in enumerate(MEASURES)
    ]
    pages = pager(board.paging.number, board.paging.pages, LeaderboardAction.PAGE, board.measure)
    return Reply(embed, [measures, pages])


def _line(standing: RankedMember, measure: int) -> str:
    totals = [f"{total:,} {unit}" for total, unit in zip(standing.totals, _UNITS, strict=True)]
    totals[measure] = f"**{totals[measure]}**"
    medal = _MEDALS.get(standing.rank) if standing.totals[measure] else None
    rank = medal or f"`{standing.rank}`"
    return f"{rank} {mention(standing.user_id)} · {' · '.join(totals)}"
