"""Turns expressions into closures, working out beforehand whatever does not change."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from .code import (
    Code,
    Variables,
    Write,
    conjunction,
    constant,
    disjunction,
    matching,
    negation,
    together,
)
from .faults import misuse
from .functions import MISUSE, OPERATORS, Function
from .memory import Cell, Memory, State
from .rules import LAST_ACTION, Rules, argument_names
from .syntax import CmlError, Kind, Node
from .values import Value

MOST_COPIES = 256
"""A quantifier's body is compiled once for each member, up to so many in all."""
TOTALS: dict[str, Callable[[Iterable[Value]], Value]] = {
    "count": lambda values: sum(map(bool, values)),
    "sum": lambda values: sum(rest := iter(values), next(rest, 0)),
    "min": lambda values: min(values, default=float("inf")),
    "max": lambda values: max(values, default=float("-inf")),
}


class Scope(NamedTuple):
    codes: Mapping[str, Code] = {}
    size: int = 0
    """How many variables have values only at run time."""
    copies: int = 1

    def fixing(self, name: str, code: Code) -> "Scope":
        return Scope({**self.codes, name: code}, self.size, self.copies)

    def adding(self, *names: str) -> "Scope":
        added = {name: _variable(self.size + at) for at, name in enumerate(names)}
        return Scope({**self.codes, **added}, self.size + len(names), self.copies)

    @classmethod
    def of_arguments(cls, values: Sequence[Value]) -> "Scope":
        return cls(dict(zip(argument_names(len(values)), map(constant, values), strict=True)))


def _variable(index: int) -> Code:
    return Code(lambda state, variables: variables[index])


class Compiler:
    def __init__(self, rules: Rules, memory: Memory) -> None:
        self.rules, self.memory = rules, memory
        self.origin: State = 0
        """What `initially` refers to in a condition."""
        self.before: State = 0
        self.written: list[Write] = []
        self.unchanging: State | None = None
        """Once known: a situation that holds the fluents which no action sets."""
        self._definitions: dict[object, Code] = {}

    def compile(self, node: Node, scope: Scope) -> Code:
        if node.kind is Kind.VARIABLE:
            return scope.codes[node.value]
        if node.kind is Kind.LITERAL:
            return constant(node.value)
        parts = (self.compile(part, scope) for part in node.parts)
        match node.kind:
            case Kind.AND:
                return conjunction(parts)
            case Kind.OR | Kind.ALL_OF:
                return disjunction(parts)
            case Kind.NOT:
                return negation(next(parts))
            case Kind.EITHER:
                return _either(*parts)
            case Kind.OPERATION:
                return self._operation(node, list(parts))
            case Kind.FUNCTION | Kind.SENSE:
                return _apply(node, node.value, list(parts))
            case Kind.FLUENT:
                return self._read(node.value, list(parts))
            case Kind.DEFINED:
                return self.defined(node.value, list(parts))
            case Kind.INITIALLY | Kind.BEFORE:
                return self._earlier(node.kind, next(parts))
            case Kind.LET:
                return self._let(node, next(parts), scope)
            case Kind.QUANTIFIER:
                return self._quantifier(node, scope)
            case Kind.ANSWER:
                return _answer(next(parts))
        return self._write(node, list(parts))

    def defined(self, name: str, arguments: list[Code]) -> Code:
        if all(argument.is_constant for argument in arguments):
            values = tuple(argument.value for argument in arguments)
            if (name, values) not in self._definitions:
                self._definitions[name, values] = self._value_of(name, Scope.of_arguments(values))
            return self._definitions[name, values]
        if name not in self._definitions:
            scope = Scope().adding(*argument_names(len(arguments)))
            self._definitions[name] = self._value_of(name, scope)
        run, given = self._definitions[name].run, together(arguments)
        return Code(lambda state, variables: run(state, given(state, variables)))

    def _value_of(self, name: str, scope: Scope) -> Code:
        definition = self.rules.definitions[name]
        code = self.compile(definition.body, scope.fixing(LAST_ACTION, constant(None)))
        run, default = code.run, False if definition.is_relation else None
        if code.is_constant:
            return constant(unwrapped(code.value, default))
        if code.pattern and definition.is_relation:
            return code

        # Its variables start afresh, whatever those of its user are.
        def value(state: State, variables: Variables) -> Value:
            answer = run(state, variables if scope.size else ())
            return answer[0] if type(answer) is tuple else answer or default

        return Code(value)

    def _read(self, name: str, arguments: list[Code]) -> Code:
        memory, fluent = self.memory, self.rules.fluents[name]
        if not all(argument.is_constant for argument in arguments):
            given, read = together(arguments), memory.read
            return Code(lambda state, variables: read(state, name, given(state, variables)))
        key = tuple(argument.value for argument in arguments)
        if self.unchanging is not None and not fluent.changes:
            return constant(memory.read(self.unchanging, name, key))
        cell, values = memory.cell(name, key), memory.values
        shift, field = cell.shift, cell.field
        if fluent.is_relation:
            return matching(1 << shift, 1 << shift)
        return Code(lambda state, variables: values[state >> shift & field], cell=cell)

    def _operation(self, node: Node, operands: list[Code]) -> Code:
        if node.is_equality:
            for read, other in (operands, operands[::-1]):
                if read.cell and other.is_constant:
                    number = self.memory.lasting_number(read.cell, other.value)
                    return matching(read.cell.field << read.cell.shift, number << read.cell.shift)
        return _apply(node, OPERATORS[node.value], operands)

    def _earlier(self, time: Kind, code: Code) -> Code:
        run = code.run
        if code.is_constant:
            return code
        if time == Kind.INITIALLY:
            return Code(lambda state, variables: run(self.origin, variables))
        return Code(lambda state, variables: run(self.before, variables))

    def _let(self, node: Node, value: Code, scope: Scope) -> Code:
        if value.is_constant or node.parts[0].kind == Kind.VARIABLE:
            return self.compile(node.parts[1], scope.fixing(node.value, value))
        body = self.compile(node.parts[1], scope.adding(node.value))
        if body.is_constant:
            return body
        run, first = body.run, value.run
        return Code(lambda state, variables: run(state, (*variables, first(state, variables))))

    def _quantifier(self, node: Node, scope: Scope) -> Code:
        (binder, body), word = node.parts, node.value
        domain = self.members(binder, scope)
        if domain.is_constant and scope.copies * len(domain.value) <= MOST_COPIES:
            inner = scope._replace(copies=scope.copies * len(domain.value))
            copies = [
                self.compile(body, inner.fixing(binder.value, constant(member)))
                for member in domain.value
            ]
            if word in TOTALS:
                each = node.having(*[body] * len(copies))
                return _apply(each, lambda *values: TOTALS[word](values), copies)
            return disjunction(copies) if word == "exists" else conjunction(copies)
        run, members = self.compile(body, scope.adding(binder.value)).run, domain.run

        def over_members(state: State, variables: Variables) -> Value:
            values = (run(state, (*variables, member)) for member in members(state, variables))
            if word not in TOTALS:
                return next(filter(None, values), False) if word == "exists" else all(values)
            listed = list(values)
            try:
                return TOTALS[word](listed)
            except MISUSE as error:
                raise misuse(node.having(*[body] * len(listed)), listed, error) from None

        return Code(over_members)

    def members(self, binder: Node, scope: Scope) -> Code:
        """What a variable ranges over."""
        listed = binder.parts[0]
        return _apply(listed.having(listed), _as_list, [self.compile(listed, scope)], pure=True)

    def _write(self, node: Node, parts: list[Code]) -> Code:
        memory, name, place, note = self.memory, node.value, node.place, self.written.append
        *arguments, value = parts
        given, run = together(arguments), value.run
        fixed: Cell | None = None
        if all(argument.is_constant for argument in arguments):
            fixed = memory.cell(name, given(0, ()))
        if fixed and value.is_constant:
            write = fixed, memory.lasting_number(fixed, value.value), place
            return Code(lambda state, variables: note(write), writes=(write,))

        def write_value(state: State, variables: Variables) -> None:
            cell = fixed or memory.cell(name, given(state, variables))
            note((cell, memory.number(cell, run(state, variables)), place))

        return Code(write_value)


def _as_list(members: Value) -> Value:
    if type(members) is not tuple:
        raise TypeError
    return members


def _answer(value: Code) -> Code:
    """Wrapped, so that an answer of false or nothing still ends the search for one."""
    if value.is_constant:
        return constant(True if value.value is True else (value.value,))
    run = value.run
    return Code(lambda state, variables: (run(state, variables),))


def unwrapped(answer: Value, default: Value) -> Value:
    return answer[0] if type(answer) is tuple else answer or default


def _either(condition: Code, then: Code, otherwise: Code) -> Code:
    if condition.is_constant:
        return then if condition.value else otherwise
    test, first, second = condition.run, then.run, otherwise.run
    return Code(lambda s, variables: (first if test(s, variables) else second)(s, variables))


def _apply(node: Node, function: Function, operands: list[Code], pure: bool = False) -> Code:
    given = together(operands)

    def apply(state: State, variables: Variables) -> Value:
        values = given(state, variables)
        try:
            return function(*values)
        except MISUSE as error:
            raise misuse(node, list(values), error) from None

    if (pure or node.kind != Kind.SENSE) and all(operand.is_constant for operand in operands):
        try:
            return constant(apply(0, ()))
        except CmlError:
            pass  # It is an error only if it is ever reached.
    if len(operands) != 2:
        return Code(apply)
    first, second = operands[0].run, operands[1].run

    def apply_to_two(state: State, variables: Variables) -> Value:
        left, right = first(state, variables), second(state, variables)
        try:
            return function(left, right)
        except MISUSE as error:
            raise misuse(node, [left, right], error) from None

    return Code(apply_to_two)
