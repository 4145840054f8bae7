"""Compiled expressions, and how conditions combine."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from .memory import Cell, State
from .syntax import Place
from .values import Value

Variables = tuple[Value, ...]
Run = Callable[[State, Variables], Value]
Write = tuple[Cell, int, Place]


class Code(NamedTuple):
    """A closure, with what is known of it before it runs."""

    run: Run
    is_constant: bool = False
    value: Value = None
    pattern: tuple[int, int] | None = None
    """It is true exactly when the situation, masked by the first, equals the second."""
    writes: tuple[Write, ...] | None = None
    """It makes these writes and does nothing else."""
    cell: Cell | None = None
    """It reads this."""


def constant(value: Value) -> Code:
    return Code(lambda state, variables: value, is_constant=True, value=value)


def matching(mask: int, wanted: int) -> Code:
    return Code(lambda state, variables: state & mask == wanted, pattern=(mask, wanted))


def negation(code: Code) -> Code:
    if code.is_constant:
        return constant(not code.value)
    if code.pattern and code.pattern[0].bit_count() == 1:
        return matching(code.pattern[0], code.pattern[0] ^ code.pattern[1])
    run = code.run
    return Code(lambda state, variables: not run(state, variables))


def conjunction(codes: Iterable[Code]) -> Code:
    """The last value, if all are true. All the patterns are tested first, as one."""
    mask = wanted = 0
    others, last = [], constant(True)
    for last in codes:
        if last.is_constant and not last.value:
            return constant(False)
        if last.pattern:
            if (wanted ^ last.pattern[1]) & mask & last.pattern[0]:
                return constant(False)
            mask, wanted = mask | last.pattern[0], wanted | last.pattern[1]
        elif not last.is_constant:
            others.append(last)
    if last.is_constant and last.value is not True:
        others.append(last)
    if mask:
        others.insert(0, matching(mask, wanted))
    if len(others) <= 1:
        return others[0] if others else constant(True)
    runs = [code.run for code in others]
    if len(runs) == 2:
        first, second = runs
        return Code(lambda state, variables: first(state, variables) and second(state, variables))

    def all_of(state: State, variables: Variables) -> Value:
        for run in runs:
            value = run(state, variables)
            if not value:
                return False
        return value

    return Code(all_of)


def disjunction(codes: Iterable[Code]) -> Code:
    """The first value that is true."""
    kept = []
    for code in codes:
        if not code.is_constant or code.value:
            kept.append(code)
        if code.is_constant and code.value:
            break
    if len(kept) <= 1:
        return kept[0] if kept else constant(False)
    runs = [code.run for code in kept]

    def any_of(state: State, variables: Variables) -> Value:
        for run in runs:
            if value := run(state, variables):
                return value
        return False

    if all(code.writes for code in kept):
        return Code(any_of, writes=tuple(write for code in kept for write in code.writes or ()))
    return Code(any_of)


def together(codes: list[Code]) -> Callable[[State, Variables], Variables]:
    """A closure for the tuple of their values."""
    runs = [code.run for code in codes]
    if all(code.is_constant for code in codes):
        values = tuple(code.value for code in codes)
        return lambda state, variables: values
    if len(runs) == 1:
        only = runs[0]
        return lambda state, variables: (only(state, variables),)
    if len(runs) == 2:
        first, second = runs
        return lambda state, variables: (first(state, variables), second(state, variables))
    return lambda state, variables: tuple([run(state, variables) for run in runs])
