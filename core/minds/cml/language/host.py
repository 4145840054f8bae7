"""What the world outside a program offers it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .functions import Function
from .values import Value


@dataclass(frozen=True)
class Host:
    """A program's own declarations hide any of these that have the same name."""

    types: Mapping[str, Sequence[Value]] = field(default_factory=dict)
    constants: Mapping[str, Value] = field(default_factory=dict)
    senses: Mapping[str, Function] = field(default_factory=dict)
    """Sensed fluents. Each keeps its answers for the length of a search, and raises TypeError
    or ValueError for arguments of the wrong kind."""
    actions: Mapping[str, int] = field(default_factory=dict)
    """Primitive actions that need no declaration, and how many arguments each takes."""
    events: Mapping[str, int] = field(default_factory=dict)
    """The same for exogenous actions, which the host reports and no plan contains."""
    settings: Mapping[str, Value] = field(default_factory=dict)
    """Values for the program's parameters. That of a Group is a sequence of its members."""
