"""The operators and functions that every program has."""

import math
import operator
from collections.abc import Callable
from typing import Any

from .values import Action, Interval, Symbol, Value, Vector, between, bounds, show_call

Function = Callable[..., Value]
LARGEST_WHOLE = 10**100


def _multiply(left: Value, right: Value) -> Value:
    product = left * right
    if type(product) is int and abs(product) > LARGEST_WHOLE:
        raise OverflowError
    if type(product) is tuple:
        raise TypeError
    return product


def _vector(x: Value, y: Value, z: Value = 0) -> Vector:
    for part in (x, y, z):
        bounds(part)
    return Vector((x, y, z))


def _normalize(vector: Vector) -> Vector:
    length = math.hypot(*vector)
    return vector / length if length else vector


def _dot(a: Vector, b: Vector) -> Value:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _cross(a: Vector, b: Vector) -> Vector:
    return Vector((a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]))


def _turn(vector: Vector, degrees: float) -> Vector:
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    x, y, z = vector
    return Vector((x * cosine - y * sine, x * sine + y * cosine, z))


def _by_part(function: Function) -> Function:
    """Extend a function of numbers to each part of a vector."""

    def extended(value: Value) -> Value:
        return Vector(map(function, value)) if isinstance(value, Vector) else function(value)

    return extended


def _by_bound(choose: Callable[[Any, Any], Any]) -> Function:
    def extended(a: Value, b: Value) -> Value:
        if isinstance(a, Interval) or isinstance(b, Interval):
            return between(*map(choose, bounds(a), bounds(b)))
        return choose(a, b)

    return extended


def _width(value: Value) -> float:
    if value is None:
        return math.inf
    if isinstance(value, Vector):
        return max(map(_width, value))
    return value.high - value.low if isinstance(value, Interval) else 0


def _knows(value: Value, within: float = 0) -> bool:
    return _width(value) <= within


def _part(index: int) -> Function:
    def part(vector: Value) -> Value:
        if not isinstance(vector, Vector):
            raise TypeError
        return vector[index]

    return part


def compound(head: Value, *arguments: Value) -> Symbol:
    """The object that `Raptor(2)` or `A(shoulder)` names."""
    if not isinstance(head, str):
        raise TypeError
    return Symbol(show_call(head, arguments))


COMPARISONS: dict[str, Function] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
OPERATORS: dict[str, Function] = COMPARISONS | {
    "+": operator.add,
    "-": operator.sub,
    "*": _multiply,
    "/": operator.truediv,
    "%": operator.mod,
    "negative": operator.neg,
    "length": abs,
    "vector": _vector,
    "interval": between,
    ".x": _part(0),
    ".y": _part(1),
    ".z": _part(2),
}
FUNCTIONS: dict[str, Function] = {
    "abs": abs,
    "min": _by_bound(min),
    "max": _by_bound(max),
    "round": _by_part(lambda number: math.floor(number + 0.5)),
    "sqrt": math.sqrt,
    "sin": lambda degrees: math.sin(math.radians(degrees)),
    "cos": lambda degrees: math.cos(math.radians(degrees)),
    "normalize": _normalize,
    "dot": _dot,
    "cross": _cross,
    "turn": _turn,
    "flat": lambda vector: Vector((vector[0], vector[1], 0)),
    "knows": _knows,
    "width": _width,
    "low": _by_part(lambda value: bounds(value)[0]),
    "high": _by_part(lambda value: bounds(value)[1]),
    "middle": _by_part(lambda value: sum(bounds(value)) / 2),
    "primitiveAction": lambda value: isinstance(value, Action),
}
CONSTANTS: dict[str, Value] = {"true": True, "false": False, "none": None, "infinity": math.inf}
MISUSE = (TypeError, ValueError, ArithmeticError, IndexError)
"""What a function raises when it is given the wrong kind of value."""
