"""Finding a typed name, and what to say when it fits nothing or several things."""

from collections.abc import Callable
from dataclasses import dataclass

from kaijudex.errors import NextStep, Refusal
from kaijudex.language import Message, _, format_list, lazy
from kaijudex.rules.names import NameIndex
from kaijudex.rules.showing import quoted

_MATCHES_NAMED = 5
_NEAR_MISSES_NAMED = 3


@dataclass(frozen=True)
class NameKind:
    """What to say of a name that fits none or several, and where a member can see them all."""

    unknown: Message
    ambiguous: Message
    see_all: NextStep | Message
    """A command, or else a sentence."""

    def find(self, names: NameIndex, typed: str, shown: Callable[[str], str] = str) -> str:
        """Finds the one name that was meant. No match, or several, is refused with suggestions."""
        matches = names.matches(typed)
        if len(matches) == 1:
            return matches[0]
        near_misses = names.suggest(typed, _NEAR_MISSES_NAMED)
        raise self.refusal(typed, [*map(shown, matches)], [*map(shown, near_misses)])

    def refusal(self, typed: str, matches: list[str], near_misses: list[str]) -> Refusal:
        problem = (self.ambiguous if matches else self.unknown)(name=quoted(typed))
        if nearest := matches[:_MATCHES_NAMED] or near_misses[:_NEAR_MISSES_NAMED]:
            advice = _("Did you mean {names}?", names=format_list(list(map(quoted, nearest)), "or"))
        elif isinstance(self.see_all, NextStep):
            return Refusal(problem, self.see_all)
        else:
            advice = self.see_all()
        return Refusal(f"{problem} {advice}")


POKEMON = NameKind(
    lazy("No species is called {name}."),
    lazy("{name} fits more than one species."),
    NextStep(lazy("Browse them with {command}."), "pokedex continent"),
)
CONTINENT = NameKind(
    lazy("No continent is called {name}."),
    lazy("{name} fits more than one continent."),
    NextStep(lazy("See them all in {command}."), "pokedex world"),
)
TYPE = NameKind(
    lazy("No type is called {name}."),
    lazy("{name} fits more than one type."),
    NextStep(lazy("See them all in {command}."), "pokedex world"),
)
TIME_ZONE = NameKind(
    lazy("No time zone is called {name}."),
    lazy("{name} fits more than one time zone."),
    lazy("Give a country, a zone's own city or an offset, such as Japan, Berlin or UTC+2."),
)
ATTACK = NameKind(
    lazy("No attack is called {name}."),
    lazy("{name} fits more than one attack."),
    NextStep(lazy("See them all with {command}."), "monster attacks"),
)
OWN_MONSTER = NameKind(
    lazy("No monster of yours is called {name}."),
    lazy("{name} fits more than one monster of yours."),
    NextStep(lazy("See yours with {command}."), "monster list"),
)
MEMBERS_MONSTER = NameKind(
    lazy("No monster of theirs is called {name}."),
    lazy("{name} fits more than one monster of theirs."),
    lazy("Choose one from the list as you type."),
)
