"""`battle` and `history`."""

from pathlib import Path

import click

from kaijudex.cli import terminal
from kaijudex.cli.terminal import Output, Session, SessionCommand, SessionGroup
from kaijudex.errors import Refusal
from kaijudex.formats.battle_file import read_battle, write_battle
from kaijudex.formats.battle_record import fight_and_record, stored_names
from kaijudex.formats.limits import BATTLE_FILE
from kaijudex.rules.battles import BattleResult, Outline, battle_steps, outline_battle
from kaijudex.rules.fights import FightResult
from kaijudex.rules.history import BattleSummary, EntryKind
from kaijudex.rules.showing import some_of, tallies
from kaijudex.services import battles, history
from kaijudex.wording.battles import NAMES_SHOWN, battle_report, defeats, what_happened
from kaijudex.wording.fights import blows
from kaijudex.wording.history import outcome, outcome_with_figures, who_won

number_argument = click.argument("number", metavar="ID", type=lambda id: int(id.lstrip("#")))
steps_option = click.option("--steps", is_flag=True, help="Show what each arrival did.")

group = SessionGroup("history", help="Past battles, invasions and fights.")


@click.command(cls=SessionCommand)
@click.argument("file", type=terminal.FILE)
@terminal.encoding_option
@steps_option
@terminal.chart_option
def battle(
    session: Session, file: Path, encoding: str | None, steps: bool, chart: Path | None
) -> Output:
    """Run a battle and store it. FILE has one name a line; - is standard input."""
    data = terminal.read_file(file, BATTLE_FILE)
    with terminal.progress("Fighting", steps=3) as advance:
        arrivals = read_battle(data, encoding)
        advance(1)
        result, outline, record = fight_and_record(arrivals)
        advance(1)
        _draw(chart, outline)  # First, so that a bad path stores nothing.
        summary = session.write(battles.store_upload, record)
    terminal.note(*summary.notes, f"Stored as #{summary.number}.")
    return _whole_battle(summary, result, arrivals.names if steps else None)


@group.command("list")
@click.option("--member", type=terminal.parse_id, metavar="ID", help="Only this user's.")
@click.option("--kind", type=click.Choice([kind.value for kind in EntryKind]), help="Only these.")
@click.option(
    "--before", type=terminal.parse_id, metavar="ID", help="Only those below this number."
)
@click.option("--limit", type=click.IntRange(1, 100_000), default=50, help="Default: 50.")
def list_entries(
    session: Session, member: int | None, kind: str | None, before: int | None, limit: int
) -> Output:
    """List them, newest first."""
    wanted = EntryKind(kind) if kind else None
    page = session.read(history.page, member, before or 0, size=limit, kind=wanted)
    entries = page.entries
    if page.has_older:
        terminal.note(f"There are more: add --before {entries[-1].number}")
    return Output(
        {
            "battles": [_battle_data(e) for e in entries if isinstance(e, BattleSummary)],
            "fights": [_fight_data(e) for e in entries if isinstance(e, FightResult)],
        },
        [
            f"#{e.number:<5} {e.fought_at:%Y-%m-%d %H:%M} UTC  {outcome_with_figures(e)}"
            for e in entries
        ]
        or ["Nothing yet. Run a battle with: kaijudex battle FILE"],
    )


@group.command()
@number_argument
@click.option("--arrivals", type=terminal.FILE, help="Save its arrivals to this file.")
@steps_option
@terminal.chart_option
def show(
    session: Session, number: int, arrivals: Path | None, steps: bool, chart: Path | None
) -> Output:
    """Show one in full."""
    entry, packed = session.read(history.show, number)
    if isinstance(entry, FightResult):
        if arrivals or steps or chart:
            raise Refusal(
                f"#{number} is a fight, which has no arrivals. "
                "Leave out --arrivals, --steps and --chart."
            )
        return Output(_fight_data(entry), [outcome(entry), *(f"  {line}" for line in blows(entry))])
    names = stored_names(packed)
    result, outline = outline_battle(names)
    _draw(chart, outline)
    if arrivals:
        terminal.write_file(arrivals, write_battle(names))
    if arrivals == terminal.STANDARD_STREAM:
        return terminal.NOTHING
    terminal.note(*entry.notes, *([outcome_with_figures(entry)] if entry.invasion else []))
    return _whole_battle(entry, result, names if steps else None)


@group.command()
@terminal.chart_option
def stats(session: Session, chart: Path | None) -> Output:
    """Totals, and the monsters defeated most."""
    found = session.read(history.stats)
    if chart:
        from kaijudex.pictures.history import outcomes

        terminal.save_chart(chart, outcomes(found))
    most_defeated = dict(found.most_defeated)
    data = vars(found) | {
        "battles": sum(found.battles) + sum(found.invasions),
        "invasions": sum(found.invasions),
        "guardians_won": found.battles.guardians + found.invasions.guardians,
        "space_monsters_won": found.battles.space_monsters + found.invasions.space_monsters,
        "most_defeated": most_defeated,
    }
    ranking = ", ".join(tallies(most_defeated)) or "nobody"
    return Output(data, [*who_won(found), f"Most defeated: {ranking}"])


@group.command()
@number_argument
def delete(session: Session, number: int) -> Output:
    """Remove one."""
    entry = session.write(history.remove, number)
    return Output({"id": number}, [f"Deleted #{number}: {outcome(entry)}"])


def _draw(path: Path | None, outline: Outline) -> None:
    if path:
        from kaijudex.pictures.battles import battle_chart  # Pillow is slow to load.

        terminal.save_chart(path, battle_chart(outline))


def _whole_battle(
    summary: BattleSummary, result: BattleResult, names_to_step: list[str] | None
) -> Output:
    data = _battle_data(summary)
    data |= {"godzilla": result.godzilla, "mothra": result.mothra, "waiting": result.waiting}
    lines = []
    if names_to_step and terminal.chosen("json"):
        data["steps"] = [step._asdict() for step in battle_steps(names_to_step)]
    elif names_to_step:
        width = len(str(summary.arrivals))
        lines = [
            f"{position:>{width}}. {what_happened(step)} Waiting: {step.waiting:,}"
            for position, step in enumerate(battle_steps(names_to_step), 1)
        ]
    elif result.first_in_line:  # The report of a lost battle names nobody else.
        for guardian, names in defeats(result).items():
            if names:
                terminal.note(f"{guardian} defeated: {some_of(names, NAMES_SHOWN)}")
    return Output(data, [*lines, battle_report(result)])


def _battle_data(battle: BattleSummary) -> dict[str, object]:
    data: dict[str, object] = {
        "id": battle.number,
        "kind": battle.kind,
        "user": battle.user_id,
        "fought_at": battle.fought_at,
        "winner": battle.winner,
        "first_in_line": battle.first_in_line,
        "arrivals": battle.arrivals,
        "defeated": battle.defeated,
    }
    if invasion := battle.invasion:
        data["invasion"] = {
            "continent": invasion.continent,
            "invaders": battle.invaders,
            "defenders": invasion.defenders,
            "damage": invasion.damage,
            "retreat": invasion.is_retreat,
        }
    return data


def _fight_data(fight: FightResult) -> dict[str, object]:
    return {
        "id": fight.number,
        "kind": "spar" if fight.is_spar else "challenge",
        "fought_at": fight.fought_at,
        "sides": [{"user": s.user_id, "monster": s.monster, "type": s.type} for s in fight.sides],
        "winning_side": fight.bout.winner,
        "rounds": fight.bout.rounds,
    }
