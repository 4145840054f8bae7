"""The built-in cast: rigged, animated low-poly characters, made by code. They are CC0."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .bodies import person
from .clip import Clip
from .keying import stash_clips
from .motions import person as person_motions
from .skeleton import Skeleton, new_armature
from .skin import Look, new_skin

__all__ = ["KINDS", "Kind", "build_character"]


class Kind(NamedTuple):
    """A kind of character. Files store its number, so that never changes."""

    identifier: str
    label: str
    description: str
    number: int
    locomotion: frozenset[str]


@dataclass(frozen=True)
class _Design:
    skeleton: Skeleton
    look: Callable[[int], Look]
    clips: Sequence[Clip]


_WALKS = frozenset({"WALK"})
_FLIES = frozenset({"WALK", "FLY"})
_SWIMS = frozenset({"SWIM"})

KINDS = (Kind("HUMAN", "Person", "An adult who walks, runs, talks, gestures and sits", 0, _WALKS),)

_DESIGNS = {
    "HUMAN": _Design(person.SKELETON, person.look, person_motions.CLIPS),
}


def build_character(kind: str, collection: Any, variant: int = 0) -> Any:
    """Add a character to a collection, at the origin and facing -Y, and return its armature.

    The same variant always gives the same build, clothes and colours.
    """
    if kind not in _DESIGNS:
        raise ValueError(f"There is no built-in {kind!r}. Choose from {', '.join(_DESIGNS)}.")
    design = _DESIGNS[kind]
    label = next(known.label for known in KINDS if known.identifier == kind)
    look = design.look(variant)
    rig = new_armature(label, design.skeleton)
    rig.scale = (look.stature,) * 3
    collection.objects.link(rig)
    collection.objects.link(new_skin(rig, look))
    stash_clips(rig, label, design.skeleton, design.clips)
    return rig
