"""`monster`."""

from collections.abc import Sequence

import click

from kaijudex.cli.session import Session, in_session
from kaijudex.cli.terminal import Result, confirm_at_a_terminal, yes_option
from kaijudex.rules.monster import BASE_DAMAGE, DEFAULT_HP, attack_title, strongest_first
from kaijudex.services import monsters
from kaijudex.storage.monsters import OwnedMonster

attack_argument = click.argument("attack", nargs=-1, required=True, metavar="ATTACK")
monster_option = click.option("--monster", metavar="NAME", help="Default: the active one.")

group = click.Group("monster", help="Your monsters and their attacks.")


@group.command()
@attack_argument
@monster_option
@in_session
def learn(session: Session, attack: Sequence[str], monster: str | None) -> Result:
    """Teach an attack. With four known, the weakest is dropped."""
    lesson = session.write(monsters.learn, " ".join(attack), monster)
    return _sheet(lesson.monster, *lesson.news, dropped=lesson.dropped)


@group.command()
@attack_argument
@monster_option
@in_session
def forget(session: Session, attack: Sequence[str], monster: str | None) -> Result:
    """Forget an attack."""
    lesson = session.write(monsters.forget, " ".join(attack), monster)
    return _sheet(lesson.monster, *lesson.news, dropped=lesson.dropped)


@group.command()
@click.argument("name")
@click.option("--hp", default=DEFAULT_HP, show_default=True)
@in_session
def create(session: Session, name: str, hp: int) -> Result:
    """Make a Normal monster, which becomes the active one."""
    return _sheet(session.write(monsters.create, name, hp))


@group.command()
@click.argument("monster", required=False)
@in_session
def show(session: Session, monster: str | None) -> Result:
    """A monster's type, HP, exp and attacks. Default: the active one."""
    return _sheet(session.read(monsters.show, monster))


@group.command("list")
@in_session
def list_monsters(session: Session) -> Result:
    """All your monsters."""
    sheets = [_sheet(monster) for monster in session.read(monsters.list_all)]
    lines = [sheet.lines[0] for sheet in sheets]
    return Result(
        {"monsters": [sheet.data for sheet in sheets]},
        lines or ["No monster yet. Get one with: kaijudex monster create NAME"],
    )


@group.command()
@click.argument("monster")
@in_session
def select(session: Session, monster: str) -> Result:
    """Choose the active monster."""
    return _sheet(session.write(monsters.select, monster))


@group.command()
@click.argument("monster")
@click.argument("name")
@in_session
def rename(session: Session, monster: str, name: str) -> Result:
    """Give a monster a new name."""
    return _sheet(session.write(monsters.rename, monster, name))


@group.command()
@click.argument("monster")
@yes_option
@in_session
def release(session: Session, monster: str, yes: bool) -> Result:
    """Let a monster go for good."""
    leaving = session.read(monsters.show, monster)
    confirm_at_a_terminal(f"Release {leaving.name} for good?", yes=yes)
    session.write(monsters.release, leaving.id)
    return Result({"released": leaving.name}, [f"{leaving.name} was released."])


@group.command()
@in_session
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
