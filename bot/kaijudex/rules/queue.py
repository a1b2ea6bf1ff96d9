"""The Queue ADT."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class Queue(Generic[T]):
    """First in, first out. Every operation on one item is O(1)."""

    __slots__ = ("_items",)

    def __init__(self, items: Iterable[T] = ()) -> None:
        self._items = deque(items)

    def enqueue(self, item: T) -> None:
        """Adds an item at the back."""
        self._items.append(item)

    def dequeue(self) -> T:
        """Removes and returns the first item. Raises IndexError if there is none."""
        return self._items.popleft()

    def peek(self) -> T:
        """Returns the first item and leaves it there. Raises IndexError if there is none."""
        return self._items[0]

    def is_empty(self) -> bool:
        return not self._items

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[T]:
        """Yields the items from front to back. They stay in the queue."""
        return iter(self._items)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self)!r})"
