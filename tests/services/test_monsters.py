import pytest
from sqlalchemy import exc, insert

from kaijudex.errors import Refusal
from kaijudex.formats.pokedex.roles import Role
from kaijudex.rules.species import Species
from kaijudex.services import catching, editing, monsters
from kaijudex.wording.monsters import lesson_news
from kaijudex_db.models import Attack
from tests.support.data import ELSEWHERE, FRIEND, MANAGER, MEMBER, all_rows
from tests.support.scenes.monsters import caught, fill_roster, give, import_pokedex


def news(lesson):
    return lesson_news(lesson, lesson.monster.shown_name)


def test_the_worked_example_is_stored_and_names_what_is_dropped(store):
    attacks = ["slash", "Earthquake", "tornado", "ice-storm", "Sneak Attack"]
    lessons = [monsters.learn(store, MEMBER, attack) for attack in attacks]

    assert [lesson.dropped for lesson in lessons] == [None, None, None, "wait", "earthquake"]
    assert [lesson.is_new_starter for lesson in lessons] == [True, False, False, False, False]
    assert news(lessons[0])[1] == "You had no monster, so Minilla joined you."
    assert monsters.show(store, MEMBER) == lessons[-1].monster
    assert lessons[-1].monster.attacks == {
        "slash": 2,
        "tornado": 4,
        "ice_storm": 3,
        "sneak_attack": 1,
    }
    assert news(lessons[-1]) == [
        "Minilla learned Sneak Attack",
        "It dropped its weakest attack, Earthquake.",
    ]


def test_forgetting_the_last_attack_brings_wait_back(store):
    monsters.learn(store, MEMBER, "slash")
    assert news(monsters.forget(store, MEMBER, "wait")) == ["Minilla forgot Wait"]
    assert news(monsters.forget(store, MEMBER, "slash"))[1] == "Only Wait is left."
    assert monsters.show(store, MEMBER).attacks == {"wait": 0}
    with pytest.raises(Refusal, match=r"does not know Slash\. Choose from: Wait"):
        monsters.forget(store, MEMBER, "slash")


@pytest.mark.parametrize(
    ("service", "arguments", "message"),
    [
        (monsters.learn, ["slsah"], "Did you mean “Slash”"),
        (monsters.learn, ["wait"], "already knows Wait"),
        (monsters.learn, ["slash", "Rex\0"], "No monster of yours"),
        (monsters.forget, ["slash"], "no monster yet"),
        (monsters.forget, ["wait"], "no monster yet"),
        (monsters.create, ["x" * 33], "1 to 32 characters"),
        (monsters.create, [" \u200b"], "1 to 32 characters"),
        (monsters.create, ["a\0b"], "cannot be shown"),
        (monsters.create, ["a\ud800"], "cannot be shown"),
        (monsters.create, ["Rex", 0], "from 1 to 1,000"),
        (monsters.create, ["Rex", 1001], "from 1 to 1,000"),
        (monsters.show, [], "no monster yet"),
    ],
)
def test_a_refusal_stores_nothing(store, url, service, arguments, message):
    before = all_rows(url)
    with pytest.raises(Refusal, match=message):
        service(store, MEMBER, *arguments)
    assert all_rows(url) == before


def test_the_table_itself_refuses_a_fifth_attack(store):
    id = monsters.create(store, MEMBER, "Rex").id
    with pytest.raises(exc.IntegrityError), store.writing_once(MEMBER) as db:
        db.execute(insert(Attack).values(monster_id=id, slot=4, name="slash", damage=2))


def test_the_roster(store):
    monsters.create(store, MEMBER, "Rex'); DROP TABLE monsters;--", 1000)
    second = monsters.create(store, MEMBER, "Émile", 1)
    assert monsters.show(store, MEMBER) == second

    assert monsters.learn(store, MEMBER, "slash", "rex drop table monsters").monster.max_hp == 1000
    assert monsters.rename(store, MEMBER, "emile", "ÉMILE")[0].name == "ÉMILE"
    with pytest.raises(Refusal, match="already has"):
        monsters.create(store, MEMBER, "émile")

    first = monsters.select(store, MEMBER, "rex drop table monsters")
    assert monsters.release(store, MEMBER, first.id)[1] == monsters.show(store, MEMBER)
    assert [(m.name, m.is_active) for m in monsters.list_all(store, MEMBER)] == [("ÉMILE", True)]


@pytest.mark.parametrize("other", [FRIEND, ELSEWHERE])
def test_nobody_else_reaches_a_monster_by_name_or_id(store, other):
    rex = monsters.create(store, MEMBER, "Rex")
    with pytest.raises(Refusal):
        monsters.learn(store, other, "slash", "Rex")
    with pytest.raises(Refusal):
        monsters.release(store, other, rex.id)
    assert (monsters.list_all(store, MEMBER), monsters.list_all(store, other)) == ([rex], [])


def test_a_released_monsters_id_is_never_given_again(store):
    first = monsters.create(store, MEMBER, "Rex")
    monsters.release(store, MEMBER, first.id)
    assert monsters.create(store, MEMBER, "Rex").id != first.id


def test_a_member_has_at_most_200_monsters(store):
    fill_roster(store, MEMBER, room=1)
    monsters.create(store, MEMBER, "Last")
    for service, argument in ((monsters.create, "Rex"), (catching.catch, "Asia")):
        with pytest.raises(Refusal, match="limit of 200 monsters"):
            service(store, MEMBER, argument)


@pytest.mark.parametrize("name", ["x", "x" * 32])
def test_the_shortest_and_longest_names_are_allowed(store, name):
    assert monsters.create(store, MEMBER, name).name == name


def test_a_lone_wait_cannot_be_forgotten(store):
    monsters.create(store, MEMBER, "Rex")
    with pytest.raises(Refusal, match="knows only Wait"):
        monsters.forget(store, MEMBER, "wait")


@pytest.mark.parametrize(
    "attacks", [[], ["hug"], ["slash", "tornado", "ice_storm", "whirlwind", "wait"]]
)
def test_setting_all_attacks_keeps_to_the_cap(store, attacks):
    rex = monsters.create(store, MEMBER, "Rex")
    with pytest.raises(Refusal, match="1 to 4 attacks"):
        monsters.set_attacks(store, MEMBER, rex.id, attacks)
    assert monsters.show(store, MEMBER) == rex


def test_a_trained_dragon_drops_the_attack_that_the_table_calls_weakest(store):
    give(
        store, MEMBER, "dratini", attacks=["slash", "earthquake", "fire_storm", "ice_storm"], exp=30
    )
    lessons = [monsters.learn(store, MEMBER, attack) for attack in ("tornado", "double_hit")]
    assert [lesson.dropped for lesson in lessons] == ["earthquake", "slash"]
    attacks = monsters.show(store, MEMBER).attacks
    assert attacks == {"tornado": 4, "double_hit": 4, "fire_storm": 3, "ice_storm": 3}
    assert news(monsters.forget(store, MEMBER, "tornado")) == ["Dratini forgot Tornado"]


def test_filling_slots_keeps_every_attack_but_wait(store):
    mew = give(store, MEMBER, "mew", attacks=["wait", "sneak_attack", "tornado"])
    filled = monsters.fill_slots(store, MEMBER, mew.id)
    assert filled.attacks.keys() == {"sneak_attack", "tornado", "double_hit", "fire_storm"}


@pytest.mark.parametrize(
    ("species", "typed"),
    [
        ("nidoranfemale", "Nidoran♀"),
        ("nidoranfemale", "nidoran♀\ufe0f"),
        ("nidoranfemale", "nidoranfemale"),
        ("mr.mime", "Mr. Mime"),
        ("mr.mime", "mrmime"),
    ],
)
def test_a_monster_is_found_by_its_shown_and_its_stored_name(store, species, typed):
    give(store, MEMBER, "nidoranmale")
    monster = give(store, MEMBER, species)
    assert monsters.show(store, MEMBER, typed) == monster


def test_a_monster_outlives_its_pokedex(store):
    give(store, MEMBER, "weedle", exp=40)
    import_pokedex(store, [Species("Quillet", "Air", ("Sky",))])
    weedle = monsters.show(store, MEMBER)
    assert (weedle.shown_name, weedle.types) == ("Weedle", ("bug", "poison"))
    assert not weedle.can_evolve


def test_a_renamed_species_renames_only_the_monsters_called_after_it(store):
    for _ in range(3):
        give(store, MEMBER, "weedle")
    monsters.rename(store, MEMBER, "weedle 2", "Spike")
    editing.save(store, MANAGER, "Weedle", {Role.NAME: "Needle"})
    owned = monsters.list_all(store, MEMBER)
    assert [monster.name for monster in owned] == ["Needle", "Spike", "Needle 2"]
    assert {monster.species for monster in owned} == {"Needle"}


def test_a_renamed_species_numbers_each_roster_apart_and_round_given_names(store):
    for member in (MEMBER, FRIEND, MEMBER, FRIEND):
        give(store, member, "weedle")
    monsters.release(store, FRIEND, monsters.show(store, FRIEND, "weedle").id)
    give(store, FRIEND, "weedle")
    monsters.create(store, MEMBER, "Weedle 3")
    for old, new in (("weedle", "WEEDLE"), ("WEEDLE", "Weedle 3")):
        editing.save(store, MANAGER, old, {Role.NAME: new})

    def names(member):
        return [monster.name for monster in monsters.list_all(store, member)]

    assert names(MEMBER) == ["Weedle 3 2", "Weedle 3 3", "Weedle 3"]
    assert names(FRIEND) == ["Weedle 3 2", "Weedle 3"]


def test_a_gift_to_a_full_roster_still_counts_as_caught(store):
    give(store, MEMBER, "weedle")
    fill_roster(store, MEMBER)
    assert give(store, MEMBER, "mew") is None
    assert caught(store, MEMBER) == 2
