"""A server's members, ranked."""

from kaijudex.discord_ui.actions.general import GeneralAction
from kaijudex.discord_ui.framework.controls import button, pager
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.text import mention
from kaijudex.discord_ui.shared.buttons import catch_button
from kaijudex.discord_ui.shared.cards import card, page_label
from kaijudex.services.leaderboard import MEASURES, Leaderboard, Standing

_UNITS = ("exp", "caught", "felled")
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def ranking(board: Leaderboard) -> Reply:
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
        button(name.capitalize(), GeneralAction.LEADERBOARD_MEASURE, i, disabled=i == board.measure)
        for i, name in enumerate(MEASURES)
    ]
    pages = pager(
        board.paging.number, board.paging.pages, GeneralAction.LEADERBOARD_PAGE, board.measure
    )
    return Reply(embed, [measures, pages])


def _line(standing: Standing, measure: int) -> str:
    totals = [f"{total:,} {unit}" for total, unit in zip(standing.totals, _UNITS, strict=True)]
    totals[measure] = f"**{totals[measure]}**"
    medal = _MEDALS.get(standing.rank) if standing.totals[measure] else None
    rank = medal or f"`{standing.rank}`"
    return f"{rank} {mention(standing.user_id)} · {' · '.join(totals)}"
