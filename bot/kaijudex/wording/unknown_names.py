"""Finding a typed name, and what to say when it fits nothing or several things."""

from dataclasses import dataclass

from kaijudex.errors import NextStep, Refusal
from kaijudex.language import lazy
from kaijudex.rules.name_search import NameIndex
from kaijudex.rules.safe_text import quoted

_MATCHES_NAMED = 5
_NEAR_MISSES_NAMED = 3


@dataclass(frozen=True)
class NameKind:
    """What a name is the name of, and where a member can see them all."""

    noun: str
    see_all: NextStep | str
    """A command, or else a sentence."""

    def find(self, names: NameIndex, typed: str) -> str:
        """The one name that was meant. No match, or several, is refused with suggestions."""
        matches = names.matches(typed)
        if len(matches) == 1:
            return matches[0]
        raise self.refusal(typed, matches, names.suggest(typed, _NEAR_MISSES_NAMED))

    def refusal(self, typed: str, matches: list[str], near_misses: list[str]) -> Refusal:
        if matches:
            problem = f"{quoted(typed)} fits more than one {self.noun}."
        else:
            problem = f"No {self.noun} is called {quoted(typed)}."
        if nearest := matches[:_MATCHES_NAMED] or near_misses[:_NEAR_MISSES_NAMED]:
            return Refusal(f"{problem} Did you mean {' or '.join(map(quoted, nearest))}?")
        if isinstance(self.see_all, str):
            return Refusal(f"{problem} {self.see_all}")
        return Refusal(problem, self.see_all)


POKEMON = NameKind("species", NextStep(lazy("Browse them with {command}."), "pokedex continent"))
CONTINENT = NameKind("continent", NextStep(lazy("See them all in {command}."), "pokedex world"))
TYPE = NameKind("type", NextStep(lazy("See them all in {command}."), "pokedex world"))
TIME_ZONE = NameKind("time zone", "Give a large city or an offset, such as Berlin or UTC+2.")
ATTACK = NameKind("attack", NextStep(lazy("See them all with {command}."), "monster attacks"))
OWN_MONSTER = NameKind(
    "monster of yours", NextStep(lazy("See yours with {command}."), "monster list")
)
MEMBERS_MONSTER = NameKind("monster of theirs", "Choose one from the list as you type.")
