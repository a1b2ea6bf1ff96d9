"""`monster`."""

from collections.abc import Sequence

import click

from kaijudex.cli.terminal import Output, Session, SessionGroup, confirm, note, yes_option
from kaijudex.rules.fights import fighting_hp
from kaijudex.rules.monster import BASE_DAMAGE, DEFAULT_HP, attack_title, strongest_first
from kaijudex.rules.owned_monster import Lesson, OwnedMonster
from kaijudex.services import monsters
from kaijudex.wording.monsters import lesson_news, offer_ended, warnings

attack_argument = click.argument("attack", nargs=-1, required=True, metavar="ATTACK")
monster_option = click.option("--monster", metavar="NAME", help="Default: the active one.")

group = SessionGroup("monster", help="Your monsters and their attacks.")


@group.command()
@attack_argument
@monster_option
def learn(session: Session, attack: Sequence[str], monster: str | None) -> Output:
    """Teach an attack. With four known, the weakest is dropped."""
    return _lesson(session.write(monsters.learn, " ".join(attack), monster))


@group.command()
@attack_argument
@monster_option
def forget(session: Session, attack: Sequence[str], monster: str | None) -> Output:
    """Forget an attack."""
    return _lesson(session.write(monsters.forget, " ".join(attack), monster))


@group.command()
@click.argument("name")
@click.option("--hp", default=DEFAULT_HP, show_default=True)
def create(session: Session, name: str, hp: int) -> Output:
    """Make a Normal monster, which becomes the active one."""
    return _sheet(session.write(monsters.create, name, hp))


@group.command()
@click.argument("monster", required=False)
def show(session: Session, monster: str | None) -> Output:
    """A monster's types, HP, exp, level and attacks. Default: the active one."""
    return _sheet(session.read(monsters.show, monster))


@group.command("list")
def list_monsters(session: Session) -> Output:
    """All your monsters."""
    sheets = [_sheet(monster) for monster in session.read(monsters.list_all)]
    lines = [sheet.lines[0] for sheet in sheets]
    return Output(
        {"monsters": [sheet.data for sheet in sheets]},
        lines or ["No monster yet. Get one with: kaijudex monster create NAME"],
    )


@group.command()
@click.argument("monster")
def select(session: Session, monster: str) -> Output:
    """Choose the active monster."""
    return _sheet(session.write(monsters.select, monster))


@group.command()
@click.argument("monster")
@click.argument("name")
def rename(session: Session, monster: str, name: str) -> Output:
    """Give a monster a new name."""
    renamed, ends_an_offer = session.write(monsters.rename, monster, name)
    if ends_an_offer:
        note(offer_ended(renamed.name))
    return _sheet(renamed)


@group.command()
@click.argument("monster")
@yes_option
def release(session: Session, monster: str, yes: bool) -> Output:
    """Let a monster go for good."""
    leaving, losses = session.read(monsters.leaving, monster)
    note(*warnings(losses))
    confirm(f"Release {leaving.name} for good?", yes=yes)
    session.write(monsters.release, leaving.id, losses)
    return Output({"released": leaving.name}, [f"{leaving.name} was released."])


@group.command()
def attacks(session: Session) -> Output:
    """Every attack and its damage."""
    lines = [f"{attack:<13}{BASE_DAMAGE[attack]}" for attack in strongest_first(BASE_DAMAGE)]
    return Output({"attacks": dict(BASE_DAMAGE)}, lines)


def _lesson(lesson: Lesson) -> Output:
    monster = lesson.monster
    return _sheet(monster, *lesson_news(lesson, monster.name), dropped=lesson.dropped)


def _sheet(monster: OwnedMonster, *news: str, **more: object) -> Output:
    data = {
        "name": monster.name,
        "type": monster.type,
        "second_type": monster.second_type,
        "species": monster.species,
        "level": monster.level,
        "stars": monster.stars,
        "current_hp": monster.max_hp,
        "max_hp": monster.max_hp,
        "exp": monster.exp,
        "attacks": monster.attacks,
        "active": monster.is_active,
        "shiny": monster.is_shiny,
    }
    marks = ", shiny" * monster.is_shiny + ", active" * monster.is_active
    known, types = monster.attacks, "/".join(map(str, monster.types))
    in_a_fight = fighting_hp(monster.types, monster.stars)
    return Output(
        {**data, **more},
        [
            *news,
            f"{monster.name} ({types}): {monster.max_hp:,} HP, {monster.exp:,} exp{marks}",
            f"  Level {monster.level:,}, with {in_a_fight:,} HP in a fight",
            f"  Stars: {monster.stars}",
            *(f"  {attack_title(a)}: {known[a]} damage" for a in strongest_first(known)),
        ],
    )
