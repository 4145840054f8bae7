"""A parsed program: declarations, made of trees of one kind of node."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

from ....world.messages import OffbookError


class Place(NamedTuple):
    """Where something was written, and its words."""

    source: str
    line: int
    column: int
    words: str = ""


class CmlError(OffbookError):
    def __init__(self, place: Place, text: str) -> None:
        where = f"{place.source}, line {place.line}, column {place.column}"
        super().__init__(f"{where}: {text}", source=place.source, line=place.line)
        self.place = place


class Kind(Enum):
    """What a node is. Each comment gives its value, then its parts."""

    LITERAL = auto()  # the value
    NAME = auto()  # the name; arguments
    OPERATION = auto()  # the operator; operands
    AND = auto()
    OR = auto()
    NOT = auto()
    EITHER = auto()  # ; condition, value if so, value if not
    QUANTIFIER = auto()  # its keyword; binder, body
    BINDER = auto()  # the variable; a TYPE or a list to range over, if given
    TYPE = auto()  # its name
    INITIALLY = auto()  # ; what to read in the first situation

    # Names and free variables are resolved into these.
    VARIABLE = auto()  # its name
    FLUENT = auto()  # its name; arguments
    DEFINED = auto()  # its name; arguments
    FUNCTION = auto()  # a function of its arguments alone; arguments
    SENSE = auto()  # the host's function; arguments
    BEFORE = auto()  # ; what to read in the situation before
    LET = auto()  # the variable; its value, body
    ANSWER = auto()  # ; a definition's value
    WRITE = auto()  # the fluent; arguments, then the value
    ALL_OF = auto()  # ; effects

    # Statements.
    BLOCK = auto()
    CALL = auto()  # the name; arguments
    DO = auto()  # ; the action
    TEST = auto()  # ; condition
    CHOOSE = auto()
    IF = auto()  # ; condition, statement, statement
    STAR = auto()  # ; statement
    WHILE = auto()  # ; condition, statement
    PICK = auto()  # ; binder, statement, what to order by if given


@dataclass(slots=True, eq=False)
class Node:
    kind: Kind
    place: Place
    value: Any = None
    parts: tuple["Node", ...] = ()

    def having(self, *parts: "Node") -> "Node":
        return Node(self.kind, self.place, self.value, parts)

    def walk(self) -> Iterator["Node"]:
        """Itself and all below it, in the order written."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.parts)

    @property
    def conjuncts(self) -> list["Node"]:
        if self.kind != Kind.AND:
            return [self]
        return [conjunct for part in self.parts for conjunct in part.conjuncts]

    @property
    def is_equality(self) -> bool:
        return self.kind == Kind.OPERATION and self.value == "="

    @property
    def is_bare_name(self) -> bool:
        return self.kind == Kind.NAME and not self.parts


@dataclass(frozen=True, eq=False)
class Declaration:
    head: Node
    """A NAME, whose parts are BINDERs or patterns."""
    body: Node | None = None
    when: Node | None = None
    where: Node | None = None
    after: tuple[Node, ...] = ()
    exogenous: bool = False

    @property
    def name(self) -> str:
        return str(self.head.value)

    def walk(self) -> Iterator[Node]:
        for tree in (self.head, *self.after, self.body, self.where, self.when):
            if tree is not None:
                yield from tree.walk()


class ParameterKind(Enum):
    """By the word that declares it."""

    NUMBER = "Number"
    WHOLE = "Whole"
    LENGTH = "Length"
    SECONDS = "Seconds"
    FLAG = "Flag"
    THING = "Thing"
    GROUP = "Group"


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: ParameterKind
    default: Any
    description: str
    place: Place
    required: bool


@dataclass(eq=False)
class Program:
    source: str
    """The name of its text or file."""
    ranges: list[Declaration] = field(default_factory=list)
    lists: list[Declaration] = field(default_factory=list)
    constants: list[Declaration] = field(default_factory=list)
    parameters: list[Parameter] = field(default_factory=list)
    initial: list[Declaration] = field(default_factory=list)
    actions: list[Declaration] = field(default_factory=list)
    occurrences: list[Declaration] = field(default_factory=list)
    definitions: list[Declaration] = field(default_factory=list)
    procedures: list[Declaration] = field(default_factory=list)

    @property
    def rules(self) -> list[Declaration]:
        """The declarations that may have variables."""
        return self.initial + self.actions + self.occurrences + self.definitions + self.procedures
