"""From text to a Program."""

from functools import lru_cache
from typing import Any

from lark import Token, Tree, UnexpectedInput

from .functions import CONSTANTS
from .grammar import grammar, syntax_error
from .syntax import CmlError, Declaration, Kind, Node, Parameter, ParameterKind, Place, Program
from .values import Symbol

LONGEST_TEXT = 500_000  # characters
DEEPEST_NESTING = 100
LONGEST_NUMBER = 40  # digits
LONGEST_QUOTE = 70  # characters of a program that a message repeats
# What word processors and typeset papers make of the signs.
PLAIN_SIGNS = str.maketrans(
    {"\u2212": "-", "\u2013": "-", "\u2217": "*", "\u00d7": "*", "\u2264": "<=", "\u2265": ">="}
    | {"\u2260": "!=", "\u201c": '"', "\u201d": '"', "\u27e8": "[", "\u27e9": "]"}
    | {"\u2206": "\u0394", "\u200b": "", "\x1a": ""}
)
PLAIN_NODES = {
    "any": Kind.OR,
    "all": Kind.AND,
    "negation": Kind.NOT,
    "either": Kind.EITHER,
    "initially": Kind.INITIALLY,
    "block": Kind.BLOCK,
    "do": Kind.DO,
    "test": Kind.TEST,
    "choose": Kind.CHOOSE,
    "star": Kind.STAR,
    "loop": Kind.WHILE,
}
NAMED_NODES = {
    "name": Kind.NAME,
    "head": Kind.NAME,
    "reference": Kind.NAME,
    "call": Kind.CALL,
    "untyped": Kind.BINDER,
    "listed": Kind.BINDER,
}


@lru_cache(maxsize=32)
def parse(text: str, source: str = "Program") -> Program:
    """Raises CmlError, which gives the line, the column and the remedy."""
    if len(text) > LONGEST_TEXT:
        raise CmlError(
            Place(source, 1, 1),
            f"The text has {len(text):,} characters and the limit is {LONGEST_TEXT:,}. Shorten it.",
        )
    text = text.translate(PLAIN_SIGNS)
    try:
        tree = grammar().parse(text)
    except UnexpectedInput as error:
        raise syntax_error(error, text, source) from None
    builder = _Builder(text, source)
    for declaration in tree.children:
        builder.declare(declaration)
    return builder.program


class _Builder:
    def __init__(self, text: str, source: str) -> None:
        self.text, self.program = text, Program(source)

    def place(self, where: Any) -> Place:
        quoted = self.text[where.start_pos : min(where.end_pos, where.start_pos + 1000)]
        words = " ".join(quoted.split())
        if len(words) > LONGEST_QUOTE:
            words = words[:LONGEST_QUOTE] + "..."
        return Place(self.program.source, where.line, where.column, words)

    def declare(self, tree: Any) -> None:
        program, place = self.program, self.place(tree.meta)
        parts = [self.build(child, 0) for child in tree.children]
        match tree.data, parts:
            case "range" | "list", [head, *members]:
                types = program.ranges if tree.data == "range" else program.lists
                types.append(Declaration(head, Node(Kind.BLOCK, place, None, tuple(members))))
            case "constant", [head, value]:
                program.constants.append(Declaration(head, value))
            case "parameter", _:
                program.parameters.append(self.parameter(*parts))
            case "initial", [effects, when]:
                program.initial.append(Declaration(Node(Kind.NAME, place, ""), effects, when))
            case "action", [exogenous, head, when]:
                program.actions.append(Declaration(head, when=when, exogenous=bool(exogenous)))
            case "occurrence", [heads, effects, when]:
                program.occurrences += [Declaration(head, effects, when) for head in heads]
            case "definition", [head, after, body, where, when]:
                program.definitions.append(Declaration(head, body, when, where, tuple(after or ())))
            case "procedure", [head, body]:
                program.procedures.append(Declaration(head, body))

    def parameter(self, word: Token, name: Token, given: Node | None, note: Any) -> Parameter:
        kinds = {kind.value: kind for kind in ParameterKind}
        if word not in kinds:
            advice = f"Use one of {', '.join(kinds)}."
            raise CmlError(self.place(word), f'"{word}" is not a kind of parameter. {advice}')
        kind, description = kinds[word], note[1:-1] if note else ""
        default = None if given is None else _default(kind, given)
        return Parameter(str(name), kind, default, description, self.place(name), given is None)

    def build(self, tree: Any, depth: int) -> Any:
        if not isinstance(tree, Tree):
            return tree
        place = self.place(tree.meta)
        if tree.data in ("pick", "over_bracket", "over_comparison"):
            depth += len(next(c for c in tree.children if isinstance(c, Tree)).children) - 1
        if depth > DEEPEST_NESTING:
            raise CmlError(
                place,
                f"This is nested more than {DEEPEST_NESTING} deep. "
                "Move part of it into a proc or a defined fluent.",
            )
        parts = [self.build(child, depth + 1) for child in tree.children]
        return self.node(str(tree.data), place, parts)

    def node(self, rule: str, place: Place, parts: list[Any]) -> Any:
        if rule in PLAIN_NODES:
            return Node(PLAIN_NODES[rule], place, None, tuple(parts))
        if rule in NAMED_NODES:
            return Node(NAMED_NODES[rule], place, str(parts[0]), tuple(parts[1:]))
        match rule, parts:
            case "comparator" | "adder" | "multiplier", [sign]:
                return "=" if sign == "==" else str(sign)
            case "operation", [left, sign, right]:
                return Node(Kind.OPERATION, place, sign, (left, right))
            case "negative" | "length" | "vector" | "interval", _:
                return Node(Kind.OPERATION, place, rule, tuple(parts))
            case "part", [vector, axis]:
                return Node(Kind.OPERATION, place, str(axis), (vector,))
            case "number", [digits]:
                return Node(Kind.LITERAL, place, _number(digits, place))
            case "string", [quoted]:
                return Node(Kind.LITERAL, place, Symbol(quoted[1:-1]))
            case "bracket", [inner]:
                return inner
            case "typed", [kind, name]:
                domain = Node(Kind.TYPE, self.place(kind), str(kind))
                return Node(Kind.BINDER, self.place(name), str(name), (domain,))
            case "branch", [condition, then, otherwise]:
                otherwise = otherwise or Node(Kind.BLOCK, place)
                return Node(Kind.IF, place, None, (condition, then, otherwise))
            case "pick", [binders, order, body]:
                return _pick(binders, order, body, place)
            case "over_bracket" | "over_comparison", [word, binders, body]:
                return _quantifier(str(word), binders, body, place)
        return parts


def _number(digits: str, place: Place) -> float:
    if len(digits) > LONGEST_NUMBER:
        raise CmlError(place, f"This number has more than {LONGEST_NUMBER} digits. Shorten it.")
    return int(digits) if digits.isdecimal() else float(digits)


def _pick(binders: list[Node], order: Node | None, body: Node, place: Place) -> Node:
    if order is not None and len(binders) > 1:
        raise CmlError(order.place, '"by" orders one variable. Give each its own pick.')
    for binder in reversed(binders):
        body = Node(Kind.PICK, place, None, (binder, body, order) if order else (binder, body))
    return body


def _quantifier(word: str, binders: list[Node], body: Node, place: Place) -> Node:
    for binder in reversed(binders):
        body = Node(Kind.QUANTIFIER, place, word, (binder, body))
        word = "sum" if word == "count" else word
    return body


def _default(kind: ParameterKind, node: Node) -> Any:
    value = node.value
    if node.kind == Kind.OPERATION:
        value = -node.parts[0].value
    elif node.kind == Kind.NAME:
        value = CONSTANTS.get(node.value, node.value)
    if kind in (ParameterKind.THING, ParameterKind.GROUP):
        fits, example = value is None or isinstance(value, str), 'none, or a noun such as "shark"'
    elif kind == ParameterKind.FLAG:
        fits, example = isinstance(value, bool), "true or false"
    elif kind == ParameterKind.WHOLE:
        fits, example = type(value) is int, "a whole number"
    else:
        fits, example = type(value) in (int, float), "a number"
    if not fits:
        raise CmlError(node.place, f"This cannot be the value of a {kind.value}. Write {example}.")
    return value
