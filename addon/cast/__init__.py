"""The built-in cast: rigged, animated low-poly characters, made by code. They are CC0."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .bodies import bird, car, child, dog, fish, hands, horse, merman, person, theropod
from .clip import Clip
from .keying import stash_clips
from .motions import bird as bird_motions
from .motions import child as child_motions
from .motions import dog as dog_motions
from .motions import fish as fish_motions
from .motions import horse as horse_motions
from .motions import merman as merman_motions
from .motions import person as person_motions
from .motions import theropod as theropod_motions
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
    fingers: Skeleton | None = None  # no clip keys them


_WALKS = frozenset({"WALK"})
_FLIES = frozenset({"WALK", "FLY"})
_SWIMS = frozenset({"SWIM"})

KINDS = (
    Kind("HUMAN", "Person", "An adult who walks, runs, talks, gestures and sits", 0, _WALKS),
    Kind("CHILD", "Child", "A child who does all that the adult does", 1, _WALKS),
    Kind("DOG", "Dog", "A dog that walks, gallops, sits, sniffs and barks", 2, _WALKS),
    Kind("BIRD", "Bird", "A pigeon or gull that walks, pecks and flies", 3, _FLIES),
    Kind("FISH", "Fish", "A small reef fish", 4, _SWIMS),
    Kind("SHARK", "Shark", "A shark that cruises, chases and bites", 5, _SWIMS),
    Kind("MERMAN", "Merman", "A merman who swims, waves and hides", 6, _SWIMS),
    Kind("RAPTOR", "Raptor", "A quick dinosaur, about as tall as a person", 7, _WALKS),
    Kind("TREX", "T-Rex", "A huge dinosaur that roars and bites", 8, _WALKS),
    Kind("HORSE", "Horse", "A saddled horse that walks, canters and can be ridden", 9, _WALKS),
    Kind("CAR", "Car", "A car that keeps to lanes, and seats four", 10, frozenset({"DRIVE"})),
)

_DESIGNS = {
    "HUMAN": _Design(person.SKELETON, person.look, person_motions.CLIPS, hands.FINGERS),
    "CHILD": _Design(child.SKELETON, child.look, child_motions.CLIPS, child.FINGERS),
    "DOG": _Design(dog.SKELETON, dog.look, dog_motions.CLIPS),
    "BIRD": _Design(bird.SKELETON, bird.look, bird_motions.CLIPS),
    "FISH": _Design(fish.FISH_SKELETON, fish.fish_look, fish_motions.FISH_CLIPS),
    "SHARK": _Design(fish.SHARK_SKELETON, fish.shark_look, fish_motions.SHARK_CLIPS),
    "MERMAN": _Design(merman.SKELETON, merman.look, merman_motions.CLIPS, merman.FINGERS),
    "RAPTOR": _Design(
        theropod.RAPTOR_SKELETON, theropod.raptor_look, theropod_motions.RAPTOR_CLIPS
    ),
    "TREX": _Design(theropod.TREX_SKELETON, theropod.trex_look, theropod_motions.TREX_CLIPS),
    "HORSE": _Design(horse.SKELETON, horse.look, horse_motions.CLIPS),
    "CAR": _Design(car.SKELETON, car.look, ()),
}


def build_character(
    kind: str, collection: Any, variant: int = 0, *, clips: bool = True, light: Look | None = None
) -> Any:
    """Add a character to a collection, at the origin and facing -Y, and return its armature.

    The same variant always gives the same build, clothes and colours. A `light` look is worn in
    place of the variant's own, on a rig with no fingers.
    """
    if kind not in _DESIGNS:
        raise ValueError(f"There is no built-in {kind!r}. Choose from {', '.join(_DESIGNS)}.")
    design = _DESIGNS[kind]
    label = next(known.label for known in KINDS if known.identifier == kind)
    look = light or design.look(variant)
    fingers = design.fingers.bones if design.fingers and not light else {}
    rig = new_armature(label, (design.skeleton.bones | fingers).values())
    rig.scale = (look.stature,) * 3
    collection.objects.link(rig)
    collection.objects.link(new_skin(rig, look))
    if clips:
        stash_clips(rig, label, design.skeleton, design.clips)
    return rig
