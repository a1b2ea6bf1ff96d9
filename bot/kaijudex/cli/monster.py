"""`monster`."""

from typing import Annotated

import typer

from kaijudex.cli.session import Session, command
from kaijudex.cli.terminal import Result, YesFlag, confirm_at_a_terminal, group
from kaijudex.rules.monster import BASE_DAMAGE, DEFAULT_HP, attack_title, strongest_first
from kaijudex.services import monsters
from kaijudex.services.roster import OwnedMonster

_WHICH = "One of your monsters. Default: the active one."
Attack = Annotated[list[str], typer.Argument(metavar="ATTACK", help="Such as slash.")]
Pupil = Annotated[str | None, typer.Option("--monster", metavar="NAME", help=_WHICH)]
Yours = Annotated[str, typer.Argument(help="One of your monsters.")]
Name = Annotated[str, typer.Argument(help="What to call it.")]

app = group("Your monsters and their attacks.")


@command(app)
def learn(session: Session, attack: Attack, monster: Pupil = None) -> Result:
    """Teach an attack. With four known, the weakest is dropped."""
    lesson = session.write(monsters.learn, " ".join(attack), monster)
    return _sheet(lesson.monster, *lesson.news, dropped=lesson.dropped)


@command(app)
def forget(session: Session, attack: Attack, monster: Pupil = None) -> Result:
    """Forget an attack."""
    lesson = session.write(monsters.forget, " ".join(attack), monster)
    return _sheet(lesson.monster, *lesson.news, dropped=lesson.dropped)


@command(app)
def create(
    session: Session, name: Name, hp: Annotated[int, typer.Option(help="Its HP.")] = DEFAULT_HP
) -> Result:
    """Make a Normal monster, which becomes the active one."""
    return _sheet(session.write(monsters.create, name, hp))


@command(app)
def show(
    session: Session, monster: Annotated[str | None, typer.Argument(help=_WHICH)] = None
) -> Result:
    """A monster's type, HP, exp and attacks."""
    return _sheet(session.read(monsters.show, monster))


@command(app, "list")
def list_monsters(session: Session) -> Result:
    """All your monsters."""
    sheets = [_sheet(monster) for monster in session.read(monsters.list_all)]
    lines = [sheet.lines[0] for sheet in sheets]
    return Result(
        {"monsters": [sheet.data for sheet in sheets]},
        lines or ["No monster yet. Get one with: kaijudex monster create NAME"],
    )


@command(app)
def select(session: Session, monster: Yours) -> Result:
    """Choose the active monster."""
    return _sheet(session.write(monsters.select, monster))


@command(app)
def rename(session: Session, monster: Yours, name: Name) -> Result:
    """Give a monster a new name."""
    return _sheet(session.write(monsters.rename, monster, name))


@command(app)
def release(session: Session, monster: Yours, yes: YesFlag = False) -> Result:
    """Let a monster go for good."""
    leaving = session.read(monsters.show, monster)
    confirm_at_a_terminal(f"Release {leaving.name} for good?", yes=yes)
    session.write(monsters.release, leaving.id)
    return Result({"released": leaving.name}, [f"{leaving.name} was released."])


@command(app)
def attacks(session: Session) -> Result:
    """Every attack and its damage."""
    lines = [f"{attack:<13}{BASE_DAMAGE[attack]}" for attack in strongest_first(BASE_DAMAGE)]
    return Result({"attacks": dict(BASE_DAMAGE)}, lines)


def _sheet(monster: OwnedMonster, *news: str, **more: object) -> Result:
    data = {
        "name": monster.name,
        "type": monster.type,
        "species": monster.species,
        "current_hp": monster.max_hp,
        "max_hp": monster.max_hp,
        "exp": monster.exp,
        "attacks": monster.attacks,
        "active": monster.is_active,
    }
    active = ", active" if monster.is_active else ""
    known = monster.attacks
    return Result(
        {**data, **more},
        [
            *news,
            f"{monster.name} ({monster.type}): {monster.max_hp:,} HP, {monster.exp:,} exp{active}",
            *(f"  {attack_title(a)}: {known[a]} damage" for a in strongest_first(known)),
        ],
    )
