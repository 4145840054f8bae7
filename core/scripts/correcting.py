"""The animator's corrections to a breakdown, and the scenes that follow from it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from ..vocabulary.nouns import squashed
from .breakdown import Breakdown
from .dividing import parts_of
from .mentions import Role
from .names import key_of
from .staging import Moment, Staging


class Casting(NamedTuple):
    """Of one role."""

    noun: str
    """Empty leaves it out."""
    same_as: str = ""
    """The name of the role that it is only another name for."""


class Part(NamedTuple):
    """What becomes one Blender scene: a scene of the script, or a piece of a long one."""

    scene: int
    events: range
    label: str


def parts_in(breakdown: Breakdown) -> list[Part]:
    play, parts = breakdown.play, []
    for number, scene in enumerate(play.scenes):
        pieces = parts_of(moments_of(breakdown, number, breakdown.roles))
        label = scene.heading or (play.title if len(play.scenes) == 1 else "") or "Opening"
        for place, events in enumerate(pieces, start=1):
            parts.append(Part(number, events, f"{label}, part {place}" if pieces[1:] else label))
    return parts


def moments_of(breakdown: Breakdown, scene: int, roles: list[Role]) -> list[Moment]:
    return Staging(breakdown.play, scene, roles, breakdown.parsed).moments


def recast(roles: list[Role], castings: Mapping[str, Casting]) -> list[Role]:
    """New roles, with the corrections that are given by name."""
    cast = {squashed(each.name): replace(each, aliases=set(each.aliases)) for each in roles}
    for role in list(cast.values()):
        casting = castings.get(role.name, Casting(role.noun))
        other = next((r for r in cast.values() if key_of(casting.same_as) in r.aliases), role)
        role.noun = casting.noun
        if other is not role:
            other.aliases |= role.aliases
        if other is not role or not role.noun:
            del cast[squashed(role.name)]
    return list(cast.values())
