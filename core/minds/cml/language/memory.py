"""Situations as whole numbers, which are small, quick to compare and quick to test.

Each instance of a fluent owns some bits: one for a relation, or a field with the number of its
value. Zero is false or no value, so an instance can be given its bits when it is first written.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from .names import Fluent
from .values import Value

State = int
FIELD_BITS = 32
FIELD = (1 << FIELD_BITS) - 1
TRUE, FALSE = 1, 2


class Cell(NamedTuple):
    name: str
    arguments: tuple[Value, ...]
    shift: int
    field: int
    """All ones, not shifted."""


class Memory:
    def __init__(self, fluents: Mapping[str, Fluent]) -> None:
        self.fluents = fluents
        self.cells: dict[tuple[str, tuple[Value, ...]], Cell] = {}
        self.values: dict[int, Value] = {0: None, TRUE: True, FALSE: False}
        self._numbers: dict[Value, int] = {None: 0}
        self._kept = set(self.values)
        self._unused = len(self.values)
        self._bits = 0

    def cell(self, name: str, arguments: tuple[Value, ...]) -> Cell:
        cell = self.cells.get((name, arguments))
        if cell is None:
            field = 1 if self.fluents[name].is_relation else FIELD
            cell = self.cells[name, arguments] = Cell(name, arguments, self._bits, field)
            self._bits += field.bit_length()
        return cell

    def read(self, state: State, name: str, arguments: tuple[Value, ...]) -> Value:
        cell = self.cells.get((name, arguments))
        number = state >> cell.shift & cell.field if cell else 0
        return number == 1 if self.fluents[name].is_relation else self.values[number]

    def number(self, cell: Cell, value: Value) -> int:
        """What stands for a value in a cell."""
        if cell.field == 1:
            return 1 if value else 0
        if value is True or value is False:
            return TRUE if value else FALSE
        number = self._numbers.get(value)
        if number is None:
            number = self._numbers[value] = self._unused
            self._unused += 1
            self.values[number] = value
        return number

    def lasting_number(self, cell: Cell, value: Value) -> int:
        """The same, for compiled code to hold on to."""
        number = self.number(cell, value)
        self._kept.add(number)
        return number

    def write(self, state: State, cell: Cell, number: int) -> State:
        return state & ~(cell.field << cell.shift) | number << cell.shift

    def facts(self, state: State) -> Iterator[tuple[Cell, Value]]:
        """Every instance that is true or has a value."""
        for cell in self.cells.values():
            if number := state >> cell.shift & cell.field:
                yield cell, self.values[number]

    def forget_all_but(self, *states: State) -> None:
        """Let go of the values that only other situations held."""
        held = {state >> c.shift & c.field for c in self.cells.values() for state in states}
        for number in self.values.keys() - held - self._kept:
            del self._numbers[self.values.pop(number)]
