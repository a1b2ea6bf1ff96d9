"""Past battles, invasions and fights."""

from discord.utils import format_dt

from kaijudex.discord_ui.actions.battle import BattleAction
from kaijudex.discord_ui.framework.controls import button
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.text import mention, plain
from kaijudex.discord_ui.screens.common import add_list, card, counts
from kaijudex.pictures.picture import Picture
from kaijudex.services.history import Entry, Page, Stats
from kaijudex.storage.battles import INVASION, BattleSummary
from kaijudex.wording.reports import counted

_NOTHING_YET = "Nothing yet. Start with `/battle`, `/monster fight` or `/invasion start`."


def describe_briefly(entry: Entry) -> str:
    """As plain text."""
    return f"#{entry.number} · {entry.outcome}"


def origin(entry: Entry) -> str:
    return f"{mention(entry.author_id)} · {format_dt(entry.fought_at, 'R')}"


def listing(page: Page, member_id: int | None) -> Reply:
    lines = [
        f"`#{entry.number}` {_icon(entry)} {plain(entry.outcome, 120)}\n↳ {origin(entry)}"
        for entry in page.entries
    ]
    whose = [f"Of {mention(member_id)}"] if member_id else []
    if not lines:
        return Reply(card("History", *whose, _NOTHING_YET))
    member, newest, oldest = member_id or 0, page.entries[0].number, page.entries[-1].number
    buttons = [
        button("Newer", BattleAction.HISTORY_PAGE, member, 0, newest, disabled=not page.has_newer),
        button("Older", BattleAction.HISTORY_PAGE, member, oldest, 0, disabled=not page.has_older),
    ]
    embed = card("History", *whose, *lines, footer=["Open one with /history show"])
    return Reply(embed, [buttons if page.has_newer or page.has_older else []])


def statistics(stats: Stats, chart: Picture) -> Reply:
    embed = card(
        "This server's record",
        f"**{counted(stats.battles, 'battle')}**: the guardians won {stats.guardians_won:,} "
        f"and the space monsters {stats.space_monsters_won:,}.",
        f"{counted(stats.arrivals, 'arrival')} · {stats.defeated:,} defeated · "
        f"{counted(stats.fights, 'monster fight')}",
        *([] if stats.battles else [_NOTHING_YET]),
        footer=["Members are ranked in /leaderboard"],
    )
    add_list(embed, "Most defeated", counts(stats.most_defeated), ", ")
    return Reply(embed, image=chart, image_name="stats.png")


def deleted(entry: Entry) -> Reply:
    title = f"Deleted #{entry.number} from history"
    return Reply(card(title, plain(entry.outcome, 200), footer=["See the rest with /history list"]))


def _icon(entry: Entry) -> str:
    if not isinstance(entry, BattleSummary):
        return "🥊"
    return "👾" if entry.first_in_line else "🛡️" if entry.kind == INVASION else "🦖"
