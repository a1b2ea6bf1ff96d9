"""What happened to a member's monster. Each front end passes the name as it shows it."""

from kaijudex.rules.monster import attack_title
from kaijudex.rules.training import Lesson

FORFEIT = "It has struck in the open invasion, so its exp from that is forfeited."


def lesson_news(lesson: Lesson, name: str) -> list[str]:
    """The headline comes first."""
    dropped = attack_title(lesson.dropped or "")
    if lesson.learned:
        news = [f"{name} learned {attack_title(lesson.learned)}"]
        if dropped:
            news.append(f"It dropped its weakest attack, {dropped}.")
    else:
        news = [f"{name} forgot {dropped}"]
        if lesson.monster.knows_only_wait:
            news.append("Only Wait is left.")
    if lesson.growth_lost:
        news.append(f"The {lesson.growth_lost:,} extra damage that {dropped} had earned is gone.")
    if lesson.is_new_starter:
        news.append(f"You had no monster, so {name} joined you.")
    return news
