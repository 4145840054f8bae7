"""The one tree that every text format parses its conditions into."""

from collections.abc import Iterator
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Scope:
    """How far a percept reaches. What is None is left to the percept."""

    range: float | None = None
    """Metres, from the observer's body to the thing's."""
    field_of_view: float | None = None
    """Radians from side to side, seen from above."""
    hidden: bool | None = None
    """Whether scenery hides things."""

    def over(self, usual: "Scope") -> "Scope":
        """This scope, with its gaps filled from another."""
        return replace(usual, **{key: own for key, own in vars(self).items() if own is not None})


@dataclass(frozen=True)
class Ask:
    """One registered percept, such as `Ask("see", "dog")`."""

    percept: str
    word: str = ""
    scope: Scope = Scope()


@dataclass(frozen=True)
class Compare:
    left: Ask | float
    sign: str
    """One of <, <=, >, >=, == and !=."""
    right: Ask | float


@dataclass(frozen=True)
class Not:
    part: "Condition"


@dataclass(frozen=True)
class And:
    parts: tuple["Condition", ...]


@dataclass(frozen=True)
class Or:
    parts: tuple["Condition", ...]


@dataclass(frozen=True)
class Of:
    """Whether a condition holds for any, or all, of those whom a word names, whoever asks."""

    word: str
    part: "Condition"
    every: bool = False


Condition = Ask | Compare | Not | And | Or | Of


def nodes(condition: Condition) -> Iterator[Condition]:
    """The condition and all that is inside it, in reading order."""
    waiting = [condition]
    while waiting:
        node = waiting.pop()
        yield node
        match node:
            case And(parts) | Or(parts):
                waiting += reversed(parts)
            case Not(part) | Of(_, part):
                waiting.append(part)
            case Compare(left, _, right):
                waiting += [side for side in (right, left) if isinstance(side, Ask)]


def scoped(condition: Condition, scope: Scope) -> Condition:
    """The same condition, with a scope for each percept in it that does not give its own."""
    match condition:
        case Ask():
            return replace(condition, scope=condition.scope.over(scope))
        case Compare(left, sign, right):
            sides = [
                replace(side, scope=side.scope.over(scope)) if isinstance(side, Ask) else side
                for side in (left, right)
            ]
            return Compare(sides[0], sign, sides[1])
        case Not() | Of():
            return replace(condition, part=scoped(condition.part, scope))
        case _:
            return replace(condition, parts=tuple(scoped(each, scope) for each in condition.parts))
