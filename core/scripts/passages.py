"""A scene as it is played: the steps of each speech and direction, and who is on for it."""

from typing import NamedTuple

from .mentions import Role
from .model import Remark
from .movements import Move


class Said(NamedTuple):
    speaker: Role
    words: str
    listener: Role | None = None
    is_over: bool = False
    is_dual: bool = False


class Done(NamedTuple):
    text: str
    subject: Role | None = None
    """Who does it, unless it names another."""


class Implied(NamedTuple):
    """An entrance or an exit that the script takes for granted."""

    role: Role
    move: Move


Step = Said | Done | Implied | Remark


class Passage(NamedTuple):
    """One event of the script."""

    steps: list[Step]
    on: frozenset[Role]
    """As it begins."""
    involved: frozenset[Role]
