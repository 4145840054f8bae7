"""What a fluent can hold: numbers, truths, objects, vectors, intervals and actions."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn

Value = Any
"""One of the above, a tuple of them from a host, or None for no value."""


def _refuse(*_: object) -> NoReturn:
    raise TypeError


class Symbol(str):
    """An object. Those of one list compare by their order in it."""

    family = ""
    rank = 0

    __add__ = __mul__ = __rmul__ = __mod__ = _refuse

    def _lead(self, other: object) -> int:
        if not isinstance(other, Symbol) or not self.family or self.family != other.family:
            raise TypeError
        return self.rank - other.rank

    def __lt__(self, other: object) -> bool:
        return self._lead(other) < 0

    def __le__(self, other: object) -> bool:
        return self._lead(other) <= 0

    def __gt__(self, other: object) -> bool:
        return self._lead(other) > 0

    def __ge__(self, other: object) -> bool:
        return self._lead(other) >= 0


class Vector(tuple[Any, ...]):
    """Three numbers or intervals. A plain tuple is far quicker than an array of this size."""

    __slots__ = ()
    __lt__ = __le__ = __gt__ = __ge__ = _refuse

    def __add__(self, other: Any) -> "Vector":
        return Vector((self[0] + other[0], self[1] + other[1], self[2] + other[2]))

    def __sub__(self, other: Any) -> "Vector":
        return Vector((self[0] - other[0], self[1] - other[1], self[2] - other[2]))

    def __mul__(self, factor: Any) -> "Vector":
        if isinstance(factor, tuple):
            raise TypeError
        return Vector((self[0] * factor, self[1] * factor, self[2] * factor))

    __rmul__ = __mul__

    def __truediv__(self, divisor: Any) -> "Vector":
        return Vector((self[0] / divisor, self[1] / divisor, self[2] / divisor))

    def __neg__(self) -> "Vector":
        return Vector((-self[0], -self[1], -self[2]))

    def __abs__(self) -> Value:
        try:
            return math.hypot(*self)
        except TypeError:
            lows, highs = zip(*(bounds(abs(part)) for part in self), strict=True)
            return between(math.hypot(*lows), math.hypot(*highs))


@dataclass(frozen=True, slots=True)
class Interval:
    """Bounds on a number that is not known exactly. A comparison holds only if it is certain."""

    low: float
    high: float

    def __add__(self, other: Value) -> Value:
        low, high = bounds(other)
        return between(self.low + low, self.high + high)

    __radd__ = __add__

    def __neg__(self) -> Value:
        return Interval(-self.high, -self.low)

    def __sub__(self, other: Value) -> Value:
        return self + -other

    def __rsub__(self, other: Value) -> Value:
        return -self + other

    def __mul__(self, other: Value) -> Value:
        if isinstance(other, Vector):
            return other * self
        # Nothing times infinity is nothing, since infinity is only ever a bound.
        corners = [a * b if a and b else 0 for a in bounds(self) for b in bounds(other)]
        return between(min(corners), max(corners))

    __rmul__ = __mul__

    def __truediv__(self, other: Value) -> Value:
        return self * (1 / other)

    def __rtruediv__(self, other: Value) -> Value:
        if self.low < 0 < self.high:
            return Interval(-math.inf, math.inf)
        low = 1 / self.high if self.high else -math.inf
        high = 1 / self.low if self.low else math.inf
        return between(low, high) * other

    def __abs__(self) -> Value:
        return between(max(self.low, -self.high, 0), max(-self.low, self.high))

    def __lt__(self, other: Value) -> bool:
        return self.high < bounds(other)[0]

    def __le__(self, other: Value) -> bool:
        return self.high <= bounds(other)[0]

    def __gt__(self, other: Value) -> bool:
        return self.low > bounds(other)[1]

    def __ge__(self, other: Value) -> bool:
        return self.low >= bounds(other)[1]

    def __ne__(self, other: Value) -> bool:
        return not isinstance(other, int | float | Interval) or self < other or self > other


def bounds(value: Value) -> tuple[float, float]:
    if isinstance(value, Interval):
        return value.low, value.high
    if isinstance(value, int | float):
        return value, value
    raise TypeError


def between(low: Value, high: Value) -> Value:
    """An interval, or the number itself once the bounds meet."""
    low, high = bounds(low)[0], bounds(high)[1]
    if not low <= high:
        raise ValueError
    return low if low == high else Interval(low, high)


class Action(NamedTuple):
    name: str
    arguments: tuple[Value, ...] = ()

    def __str__(self) -> str:
        return show_call(self.name, self.arguments)


def show_call(name: str, arguments: tuple[Value, ...], digits: int = 10) -> str:
    listed = ", ".join(show(argument, digits) for argument in arguments)
    return f"{name}({listed})" if arguments else name


def show(value: Value, digits: int = 10) -> str:
    """A value as a program would spell it, to so many decimal places."""
    match value:
        case None | bool():
            return str(value).lower()
        case float():
            return "infinity" if value == math.inf else f"{round(value, digits) + 0:.15g}"
        case Action():
            return show_call(value.name, value.arguments, digits)
        case Interval():
            return f"[{show(value.low, digits)}, {show(value.high, digits)}]"
        case tuple():
            return "(" + ", ".join(show(part, digits) for part in value) + ")"
    return str(value)
