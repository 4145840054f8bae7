"""The things that a crowd's members carry."""

from typing import Any, NamedTuple

from mathutils import Matrix

from ....core.perform.crowd.carrying import Hold, likely_hold
from ....core.perform.names import words
from ....core.world.messages import Level, Message, OffbookError
from ...rigs.stand_in import stand_in
from ...spatial.geometry import world_matrix
from .actors import Actor, cast_of

MOST_PROPS = 32
_NAMED = {
    Hold.UPRIGHT: "spear pike lance sword axe club flag banner sign placard torch umbrella rifle",
    Hold.HANGING: "bag handbag suitcase briefcase case basket bucket lantern",
    Hold.ON_THE_ARM: "shield buckler",
    Hold.ON_THE_BACK: "backpack pack rucksack knapsack quiver",
}
_HOLD_OF = {word: hold for hold, names in _NAMED.items() for word in names.split()}


class Prop(NamedTuple):
    name: str
    parts: tuple[Any, ...]
    matrix: Any
    """For its root: on the origin and unturned, at its own size."""
    hold: Hold
    weight: float


def read_props(scene: Any, crowd: Any) -> list[Prop]:
    collection, name = crowd.offbook.props, crowd.name
    if collection is None:
        return []
    if crowd in collection.all_objects[:]:
        raise OffbookError(
            f'"{name}" is inside its own Props, "{collection.name}". Put the things to carry in a '
            "collection of their own.",
            name,
        )
    found = [each for each in cast_of(scene, collection) if each[1].offbook.cast_weight > 0]
    if len(found) > MOST_PROPS:
        raise OffbookError(
            f'The Props of "{name}", "{collection.name}", has {len(found)} things with a Weight '
            f"above zero, and the limit is {MOST_PROPS}. Take some out.",
            name,
        )
    return [_prop(parts, holder) for parts, holder in found]


def handless(crowd: Any, actors: list[Actor]) -> list[Message]:
    """A warning, if some who should carry props cannot."""
    names = [actor.name for actor in actors if not actor.clip_set.is_person]
    text = (
        f'is no humanoid, so it carries no props in "{crowd.name}". Parent a prop to the model '
        "itself, or map its skeleton."
    )
    return [Message(Level.WARNING, f'"{name}" {text}', crowd.name) for name in names[:1]]


def _prop(parts: list[Any], holder: Any) -> Prop:
    matrix = Matrix.LocRotScale(None, None, world_matrix(parts[0]).to_scale())
    with stand_in(parts, matrix) as copy:
        points = copy.triangles().reshape(-1, 3)
    if not len(points):
        raise OffbookError(
            f'"{holder.name}" has no mesh that renders, so nobody could carry it. Give it one, or '
            "take it out of the props.",
            holder.name,
        )
    named = (_HOLD_OF[word] for word in reversed(words(holder.name)) if word in _HOLD_OF)
    hold = Hold.__members__.get(holder.offbook.hold) or next(named, likely_hold(points))
    return Prop(holder.name, tuple(parts), matrix.freeze(), hold, holder.offbook.cast_weight)
