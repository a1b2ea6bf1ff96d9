"""What takes too many right steps in a row for a random walk to finish."""

from dataclasses import dataclass, field

from kaijudex.discord_ui.framework.controls import MAX_OPTIONS
from kaijudex.rules.invasion.line import MONSTERS_PER_MEMBER
from kaijudex.rules.monster import MAX_ATTACKS
from tests.support.stand_in.payloads import User
from tools.soak import inputs

SELF, PARTNER = object(), object()
"""As an option's value: the member who runs the errand, and another whom they chose for it."""
BYSTANDER = User(99)
"""Never plays, and so has exactly the monsters that managers gave."""


@dataclass
class Step:
    """A command or a control. It is skipped if no message at hand has that control."""

    name: str
    given: dict | None = None
    """A command's options, or a form's fields. Without them, the member makes some up."""
    is_partners: bool = field(default=False, kw_only=True)


def _errand(*steps):
    return [step if isinstance(step, Step) else Step(step) for step in steps]


def _by_partner(*names):
    return [Step(name, is_partners=True) for name in names]


def _give(member, **options):
    return Step("/manage give", {"member": member, **options})


def _import(file):
    return Step("/pokedex import", {"file": file})


_ONE_MONSTER = ("invasion.send", *["invasion.strike"] * MAX_ATTACKS)
_DEFENCE = (*_ONE_MONSTER, "invasion.draft", "invasion.monster", "invasion.attacks")
_TRADE = Step("/monster trade", {"member": PARTNER})
_OFFER = (_TRADE, "trade.pick", "trade.pick", "trade.send")
_CHALLENGE = Step("/monster fight", {"opponent": PARTNER})
_LARGE_WORLD = (_import(inputs.LARGE_POKEDEX), "import.apply")
_ISLES = (_import(inputs.ISLES_WITH_ART), "import.apply")
_RENAMED = _import(inputs.ISLES_RENAMED)
_EGG = {"species": "Egg"}
_SLASH = {"attack": "slash"}
_GAPS = {"type": "fire", "continent": "Nest"}
_NEW_SPECIES = {"name": "Newt", "type": "water", "continent": "Lagoon"}

SETTING_UP = _errand(
    "/help",
    Step("welcome.every_day", {"time_zone": "UTC"}),
    Step("/manage settings", {"daily": True, "hour": 0, "sightings": 6}),
)

EVERY_DAY = [
    _errand(*_OFFER, *_by_partner("/today", "trade.show", "trade.accept")),
    _errand("/today", "fight.train"),
    _errand("pokedex.look_up", "/today", "sighting.name"),
    _errand("/today", "invasion.result", *_ONE_MONSTER * MONSTERS_PER_MEMBER),
]

FOR_MANAGERS = [
    _errand(Step("/manage give", {"member": BYSTANDER, "species": None})),
    _errand(
        Step("/invasion start", {"size": 1, "boss": None}),
        "invasion.defend",
        *_ONE_MONSTER * MONSTERS_PER_MEMBER,
    ),
]

FOR_BUILDERS = [
    _errand("/pokedex import", "import.apply"),
    _errand(*_ISLES, _give(SELF, **_EGG), _RENAMED, "import.accept_renames", "import.apply"),
    _errand(*_ISLES, _RENAMED, "import.renames", "import.add"),
    _errand(
        *(*_ISLES, _RENAMED, Step("import.pair_form", {"old": "Egg", "new": "Eggs"})),
        *("import.apply", "import.undo", "import.undo_confirmed"),
    ),
    _errand(*_ISLES, "/pokedex reset", "import.reset", "/pokedex undo", "import.undo_confirmed"),
    _errand(*_ISLES, _import(inputs.ONLY_ART), "import.pictures"),
    _errand(_import(inputs.RIVAL_SHEETS), "import.file", "import.cancel"),
    _errand(_import(inputs.WITH_A_GAP), "import.skip", "import.role", "import.columns"),
    _errand(_import(inputs.WITH_A_GAP), Step("import.defaults_form", _GAPS), "import.apply"),
    _errand(_import(inputs.TWO_TABLES), "import.role", "import.sheet", "import.preview"),
    _errand(_import(inputs.WITH_A_TITLE), "import.role", "import.header_row"),
    _errand(_import(inputs.WITH_A_TYPO), "import.fixes", "import.apply"),
    _errand(
        *(_import(inputs.LARGE_POKEDEX), "import.type", "import.plays_as", "import.apply"),
        *(Step("/pokedex types", {}), "pokedex.types", "/pokedex world", "pokedex.world"),
        *(Step("/pokedex type", {"name": "bug"}), "pokedex.type"),
        *(Step("/pokedex continent", {"name": "Isle 0"}), "pokedex.continent"),
    ),
    _errand(
        *(*_LARGE_WORLD, _give(SELF, species="Pod"), Step("/monster evolve", {"monster": "Pod"})),
        *("monster.evolution_page", "monster.evolve_into"),
    ),
    _errand(
        *_ISLES, _give(SELF, **_EGG), Step("/monster show", {"monster": "Egg"}), "monster.evolve"
    ),
    _errand(*_ISLES, *[Step("/catch", {"continent": "Nest"})] * 2, "monster.give_up"),
    _errand(
        *(*_ISLES, Step("/pokedex edit", {"name": "Egg", "picture": inputs.PICTURE})),
        *("editing.remove_picture", "editing.ask_remove", "editing.remove"),
    ),
    _errand(
        *(*_ISLES, Step("/pokedex edit", {"name": "Hatchlnig"}), "editing.edit"),
        *(Step("editing.form", {"continent": "Fogbnak"}), "editing.fix_typo"),
        *(Step("/pokedex edit", {"name": "Newt"}), Step("editing.new", _NEW_SPECIES)),
    ),
    _errand(
        *_ISLES,
        *[_give(PARTNER, **_EGG)] * (MAX_OPTIONS + 1),
        *(_CHALLENGE, *_by_partner("/today", "fight.show", "fight.accept", "fight.page")),
        *_by_partner("fight.pick", "/today", "fight.rematch"),
        *("/today", "fight.show", "fight.decline"),
        *(Step("/monster list", {"member": PARTNER}), "monster.filtered_page"),
    ),
    _errand(
        _CHALLENGE, "fight.withdraw", *_OFFER, "trade.close", _TRADE, "trade.pick", "trade.page"
    ),
    _errand(Step("/manage reset", {"member": PARTNER}), "manage.reset"),
    _errand(
        *(Step("/monster create", {"name": "Temp"}), Step("/monster learn", _SLASH)),
        *(Step("/monster forget", _SLASH), Step("/monster release", {"monster": "Temp"})),
        "monster.release",
    ),
    _errand("/history delete", "history.delete"),
    _errand(
        Step("/manage block", {"member": PARTNER}), Step("/manage unblock", {"member": PARTNER})
    ),
    _errand(
        *(Step("/invasion start", {"size": 1}), "invasion.defend", *_DEFENCE),
        *("/invasion show", "invasion.show", "/invasion retreat", "invasion.retreat"),
    ),
    _errand(
        *(Step("/manage settings", {"daily": False}), "/invasion retreat", "invasion.retreat"),
        *("/invasion retreat", "invasion.retreat", "/today", "invasion.start"),
    ),
]
