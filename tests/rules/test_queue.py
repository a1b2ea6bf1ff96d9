import pytest
from hypothesis import given
from hypothesis import strategies as st

from kaijudex import Queue


@given(st.lists(st.integers(), max_size=3), st.lists(st.none() | st.integers()))
def test_it_behaves_like_a_list_used_from_both_ends(start, steps):
    queue, model = Queue(start), list(start)
    for step in steps:
        if step is not None:
            queue.enqueue(step)
            model.append(step)
        elif model:
            assert queue.peek() == model[0]
            assert queue.dequeue() == model.pop(0)
        assert list(queue) == model
        assert len(queue) == len(model)
        assert queue.is_empty() == (not model)


def test_it_prints_its_items_front_first():
    assert str(Queue(["Gigan", "Orga"])) == "Queue(['Gigan', 'Orga'])"


@pytest.mark.parametrize("operation", [Queue.dequeue, Queue.peek])
def test_an_empty_queue_has_no_first_item(operation):
    with pytest.raises(IndexError):
        operation(Queue())
