"""What happened to a member's monster. Each front end passes the name as it shows it."""

from kaijudex.language import _, lazy
from kaijudex.rules.monster import attack_title
from kaijudex.rules.owned_monster import Lesson

FORFEIT = lazy("It has struck in the open invasion, so its exp from that is forfeited.")


def lesson_news(lesson: Lesson, name: str) -> list[str]:
    """The headline comes first."""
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
