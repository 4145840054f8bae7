"""The animator's corrections to a breakdown's cast."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from ..vocabulary.nouns import squashed
from .mentions import Role
from .names import key_of


class Casting(NamedTuple):
    """Of one role."""

    noun: str
    """Empty leaves it out."""
    same_as: str = ""
    """The name of the role that it is only another name for."""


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
