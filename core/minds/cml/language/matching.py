"""Finds the operators whose masks match a situation, without trying each of them."""

from .memory import Memory, State
from .world import Operator

SLICE = 12
"""Relations that are looked up together. A fluent with values counts as several."""
VALUE_WEIGHT = 3
MOST_REMEMBERED = 10_000  # patterns for one slice


class _Slice(dict[int, int]):
    """For each pattern of a few fluents, the operators that it allows, one bit for each."""

    def __init__(self, bits: int, operators: list[Operator]) -> None:
        self._asked: dict[tuple[int, int], int] = {}
        for index, operator in enumerate(operators):
            key = operator.mask & bits, operator.wanted & bits
            self._asked[key] = self._asked.get(key, 0) | 1 << index

    def __missing__(self, pattern: int) -> int:
        if len(self) > MOST_REMEMBERED:
            self.clear()
        asked = self._asked.items()
        self[pattern] = sum(which for (mask, wanted), which in asked if pattern & mask == wanted)
        return self[pattern]


class Matcher:
    def __init__(self, operators: list[Operator], memory: Memory) -> None:
        self._operators = operators
        self._everyone = (1 << len(operators)) - 1
        tested = 0
        for operator in operators:
            tested |= operator.mask
        slices, weight = [0], 0
        for cell in memory.cells.values():
            if tested >> cell.shift & 1:
                if weight >= SLICE:
                    slices, weight = [*slices, 0], 0
                slices[-1] |= cell.field << cell.shift
                weight += 1 if cell.field == 1 else VALUE_WEIGHT
        self._slices = [(bits, _Slice(bits, operators)) for bits in slices]

    def matching(self, state: State) -> list[Operator]:
        """In the order declared."""
        allowed = self._everyone
        for bits, table in self._slices:
            allowed &= table[state & bits]
        found = []
        while allowed:
            last = allowed.bit_length() - 1
            found.append(self._operators[last])
            allowed ^= 1 << last
        found.reverse()
        return found
