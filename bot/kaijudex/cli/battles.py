"""`battle` and `history`."""

from pathlib import Path

import click

from kaijudex.cli.charts import chart_option, save_chart
from kaijudex.cli.session import Session, in_session, parse_id
from kaijudex.cli.terminal import (
    FILE,
    NOTHING,
    STANDARD_STREAM,
    Result,
    note,
    progress,
    read_file,
    write_file,
)
from kaijudex.errors import Refusal
from kaijudex.formats.battle_file import read_battle
from kaijudex.formats.battle_record import replay, run_and_record, unpack
from kaijudex.formats.limits import BATTLE_FILE
from kaijudex.rules.battle import BattleResult
from kaijudex.rules.monster import attack_title
from kaijudex.services import battles, history
from kaijudex.services.fights import FightResult
from kaijudex.storage.battles import BattleSummary
from kaijudex.wording.reports import battle_report, counted, tallies

number_argument = click.argument("number", metavar="ID", type=lambda id: int(id.lstrip("#")))

group = click.Group("history", help="Past battles, invasions and fights.")


@click.command()
@click.argument("file", type=FILE)
@in_session
def battle(session: Session, file: Path) -> Result:
    """Run a battle and store it. FILE has one name a line; - is standard input."""
    data = read_file(file, BATTLE_FILE)
    with progress("Fighting", steps=3) as advance:
        arrivals = read_battle(data)
        advance(1)
        result, record = run_and_record(arrivals.names)
        advance(1)
        summary = session.write(battles.store_upload, record)
    note(*arrivals.notes, f"Stored as #{summary.number}.")
    return _whole_battle(summary, result)


@group.command("list")
@click.option("--member", type=parse_id, metavar="ID", help="Only this user's.")
@click.option("--before", type=parse_id, metavar="ID", help="Only those below this number.")
@click.option("--limit", type=click.IntRange(1, 100_000), default=50, help="Default: 50.")
@in_session
def list_entries(session: Session, member: int | None, before: int | None, limit: int) -> Result:
    """List them, newest first."""
    page = session.read(history.page, member, before or 0, size=limit)
    entries = [entry for entry in page.entries if not before or entry.number < before]
    if entries and page.has_older:
        note(f"There are more: add --before {entries[-1].number}")
    return Result(
        {
            "battles": [_battle_data(e) for e in entries if isinstance(e, BattleSummary)],
            "fights": [_fight_data(e) for e in entries if isinstance(e, FightResult)],
        },
        [f"#{e.number:<5} {e.fought_at:%Y-%m-%d %H:%M} UTC  {e.outcome}" for e in entries]
        or ["Nothing yet. Run a battle with: kaijudex battle FILE"],
    )


@group.command()
@number_argument
@click.option("--arrivals", type=FILE, help="Save its arrivals to this file.")
@in_session
def show(session: Session, number: int, arrivals: Path | None) -> Result:
    """Show one in full."""
    entry, packed = session.read(history.show, number)
    if isinstance(entry, FightResult):
        if arrivals:
            raise Refusal(f"#{number} is a fight, which has no arrivals. Leave out --arrivals.")
        blows = [
            f"  {entry.sides[blow.side].monster}: {attack_title(blow.attack)}, {blow.damage} damage"
            for blow in entry.bout.blows
        ]
        return Result(_fight_data(entry), [entry.outcome, *blows])
    file = unpack(packed)
    if arrivals:
        write_file(arrivals, file)
    return NOTHING if arrivals == STANDARD_STREAM else _whole_battle(entry, replay(file))


@group.command()
@chart_option
@in_session
def stats(session: Session, chart: Path | None) -> Result:
    """Totals, and the monsters defeated most."""
    found = session.read(history.stats)
    if chart:
        from kaijudex.pictures.outcomes import outcomes

        save_chart(
            chart, outcomes(found.guardians_won, found.space_monsters_won, found.most_defeated)
        )
    return Result(
        {**vars(found), "guardians_won": found.guardians_won},
        [
            f"{counted(found.battles, 'battle')}: the guardians won {found.guardians_won:,} "
            f"and the space monsters {found.space_monsters_won:,}",
            f"Most defeated: {', '.join(tallies(found.most_defeated)) or 'nobody'}",
        ],
    )


@group.command()
@number_argument
@in_session
def delete(session: Session, number: int) -> Result:
    """Remove one."""
    entry = session.write(history.remove, number)
    return Result({"id": number}, [f"Deleted #{number}: {entry.outcome}"])


def _whole_battle(summary: BattleSummary, result: BattleResult) -> Result:
    data = {**_battle_data(summary), "godzilla": result.godzilla, "mothra": result.mothra}
    return Result(data, [battle_report(result)])


def _battle_data(battle: BattleSummary) -> dict[str, object]:
    return {
        "id": battle.number,
        "kind": battle.kind,
        "user": battle.user_id,
        "fought_at": battle.fought_at,
        "winner": battle.winner,
        "first_in_line": battle.first_in_line,
        "arrivals": battle.arrivals,
        "defeated": battle.defeated,
    }


def _fight_data(fight: FightResult) -> dict[str, object]:
    return {
        "id": fight.number,
        "kind": "spar" if fight.is_spar else "challenge",
        "fought_at": fight.fought_at,
        "sides": [{"user": s.user_id, "monster": s.monster, "type": s.type} for s in fight.sides],
        "winning_side": fight.bout.winner,
        "rounds": fight.bout.rounds,
    }
