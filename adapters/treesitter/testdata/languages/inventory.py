"""Stock keeping."""
from dataclasses import dataclass
from typing import Generic, TypeVar, overload

T = TypeVar("T")
MAX_ITEMS: int = 500
low, high = 1, 9
type Shelf[T] = list[T]


@dataclass(frozen=True)
class Item(Generic[T]):
    """One kind of thing."""

    sku: str
    count: int = 0

    class Meta:
        ordering = ["sku"]

        def label(self): ...

    @property
    def empty(self) -> bool:
        return self.count == 0

    async def restock(
        self,
        amount: int,  # may be negative
        *,
        note: str = "",
    ) -> "Item[T]":
        def clamp(n):
            return max(n, 0)

        return Item(self.sku, clamp(self.count + amount))


def first[T](items: list[T]) -> T:  # the oldest
    return items[0]


try:
    from fast import checksum
except ImportError:

    def checksum(data: bytes) -> int:
        return sum(data)


if __name__ == "__main__":
    print(first([1]))
