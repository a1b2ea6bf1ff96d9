import pytest
from sqlalchemy import exc, insert

from kaijudex.errors import Refusal
from kaijudex.services import catching, monsters
from kaijudex.storage import monsters as stored_monsters
from kaijudex_db.models import Attack
from tests.support.data import ELSEWHERE, FRIEND, MEMBER, all_rows


def test_the_worked_example_is_stored_and_names_what_is_dropped(store):
    attacks = ["slash", "Earthquake", "tornado", "ice-storm", "Sneak Attack"]
    lessons = [monsters.learn(store, MEMBER, attack) for attack in attacks]

    assert [lesson.dropped for lesson in lessons] == [None, None, None, "wait", "earthquake"]
    assert [lesson.is_new_starter for lesson in lessons] == [True, False, False, False, False]
    assert lessons[0].news[1] == "You had no monster, so Minilla joined you."
    assert monsters.show(store, MEMBER) == lessons[-1].monster
    assert lessons[-1].monster.attacks == {
        "slash": 2,
        "tornado": 4,
        "ice_storm": 3,
        "sneak_attack": 1,
    }
    assert lessons[-1].news == [
        "Minilla learned Sneak Attack",
        "It dropped its weakest attack, Earthquake.",
    ]


def test_forgetting_the_last_attack_brings_wait_back(store):
    monsters.learn(store, MEMBER, "slash")
    assert monsters.forget(store, MEMBER, "wait").news == ["Minilla forgot Wait"]
    assert monsters.forget(store, MEMBER, "slash").news[1] == "Only Wait is left."
    assert monsters.show(store, MEMBER).attacks == {"wait": 0}
    with pytest.raises(Refusal, match=r"does not know Slash\. Choose from: Wait"):
        monsters.forget(store, MEMBER, "slash")


@pytest.mark.parametrize(
    ("service", "arguments", "message"),
    [
        (monsters.learn, ["slsah"], "Did you mean “slash”"),
        (monsters.learn, ["wait"], "already knows Wait"),
        (monsters.learn, ["slash", "Rex\0"], "No monster of yours"),
        (monsters.forget, ["slash"], "no monster yet"),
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
    assert monsters.rename(store, MEMBER, "emile", "ÉMILE").name == "ÉMILE"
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
    with store.writing_once(MEMBER) as db:
        for number in range(199):
            stored_monsters.add(db, MEMBER, monsters.Monster(f"M{number}"), is_active=not number)
    monsters.create(store, MEMBER, "Last")
    for service, argument in ((monsters.create, "Rex"), (catching.catch, "Asia")):
        with pytest.raises(Refusal, match="limit of 200 monsters"):
            service(store, MEMBER, argument)


@pytest.mark.parametrize("name", ["x", "x" * 32])
def test_the_shortest_and_longest_names_are_allowed(store, name):
    assert monsters.create(store, MEMBER, name).name == name
