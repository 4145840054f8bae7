"""The errors that several passes over a program raise."""

import inspect

from .functions import Function
from .syntax import CmlError, Node, Place
from .values import Value, show


def argument_counts(function: Function) -> tuple[int, int]:
    """The fewest and the most that it takes."""
    parameters = inspect.signature(function).parameters.values()
    return sum(one.default is one.empty for one in parameters), len(parameters)


def check_count(node: Node, fewest: int, most: int | None = None) -> None:
    given, most = len(node.parts), fewest if most is None else most
    if not fewest <= given <= most:
        wanted = f"{fewest} or {most}" if fewest < most else str(most)
        advice = "Add what is missing." if given < fewest else "Remove what is extra."
        raise CmlError(
            node.place,
            f'"{node.value}" takes {wanted} argument{"" if wanted == "1" else "s"}, '
            f"and has {given} here. {advice}",
        )


def circular(place: Place, names: list[str]) -> CmlError:
    return CmlError(
        place,
        f"This definition is circular: {' needs '.join(names)}. "
        "Define one of them without the other.",
    )


def misuse(node: Node, values: list[Value], error: Exception) -> CmlError:
    """For an operation that was given values it has no meaning for."""
    for part, value in zip(node.parts, values, strict=True):
        if value is None:
            advice = 'Give it one with "initially", or first test that it is not none.'
            return CmlError(part.place, f'"{part.place.words}" has no value here. {advice}')
    if isinstance(error, ZeroDivisionError):
        return CmlError(node.place, f'"{node.place.words}" divides by zero. Test for that first.')
    if isinstance(error, OverflowError):
        return CmlError(node.place, f'"{node.place.words}" is too large. Keep it within bounds.')
    given = " and ".join(show(value, 3) for value in values)
    return CmlError(
        node.place,
        f'"{node.place.words}" has no meaning for {given}. Check the kind of each value.',
    )
