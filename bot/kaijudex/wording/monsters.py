"""What happened to a member's monster. Each front end passes the name as it shows it."""

from kaijudex.language import _, lazy
from kaijudex.rules.monster import attack_title
from kaijudex.rules.owned_monster import Lesson, Loss

_WARNINGS = {
    Loss.EXP: lazy("It has struck in the open invasion, so its exp from that is forfeited."),
    Loss.OFFER: lazy("It is in an open trade offer, which ends if it leaves."),
    Loss.CHALLENGE: lazy("It is in your open challenge, which ends if it leaves."),
}


def star_row(stars: int) -> str:
    return "★" * stars


def warnings(losses: Loss) -> list[str]:
    return [warning() for loss, warning in _WARNINGS.items() if loss in losses]


def offer_ended(name: str) -> str:
    return _("{name} was in an open trade offer, which is now off.", name=name)


def lesson_news(lesson: Lesson, name: str) -> list[str]:
    """Says what was learned or forgotten, the headline first."""
    dropped = lesson.dropped and attack_title(lesson.dropped)
    if lesson.learned:
        news = [_("{name} learned {attack}", name=name, attack=attack_title(lesson.learned))]
        if dropped:
            news.append(_("It dropped its weakest attack, {attack}.", attack=dropped))
    else:
        news = [_("{name} forgot {attack}", name=name, attack=dropped)]
        if lesson.monster.knows_only_wait:
            news.append(_("Only Wait is left."))
    if lesson.is_new_starter:
        news.append(_("You had no monster, so {name} joined you.", name=name))
    return news
