"""Eating, drinking, pouring and pinning up."""

import numpy as np

from ...vocabulary.things import NOTHING
from ...world.arrays import UP, Floats, angle_of, direction_of, dot, flat_distance, left_of, shifted
from ...world.interactions import Manner, Use, as_point
from ...world.stage import STEP, STEPS_PER_SECOND
from ...world.take import Event, Happened
from ...world.work import Work
from ..order import Verb
from ..view import Situation
from .approach import Spots, go_or_fail, spots_to_handle
from .handling import hand_over
from .hands import lacks_prop, named_prop, prop_to_use, unstow
from .state import Interactions, fail, target_of

SECONDS = {Verb.EAT: 3.0, Verb.DRINK: 2.4, Verb.POUR: 2.6}
TIPPED = np.radians(50)
SPOUT, ABOVE = 0.9, 0.07  # of the pourer's radius back from what it fills; metres over that
HELD_AHEAD, HELD_AT = 0.22, 0.62  # of the holder's height
PINNED_AT = 0.8  # of the height
PIN_GAP = 0.004  # metres
SQUARE_ON = 0.25  # metres to either side
PLACES_ON_A_BOARD = np.array([0, -1, 1, -2, 2, -3, 3])


def stay_to_use(situation: Situation, interactions: Interactions, row: int) -> Work[None]:
    """For what needs no going anywhere."""
    if not lacks_prop(situation, interactions, row, "use"):
        bodies = situation.bodies
        situation.stand(np.array([row]))
        situation.errands.reaches[row] = True
        interactions.aim[row] = shifted(bodies.position[row], direction_of(bodies.heading[row]))
    yield None


def consume(situation: Situation, interactions: Interactions, row: int) -> None:
    """An order to eat that says for how long takes only a bite."""
    prop, verb = prop_to_use(situation, interactions, row), Verb(situation.orders.verb[row])
    asked = float(situation.orders["stay"][row])
    end = _begin(situation, interactions, row, asked or SECONDS[verb])
    manner = Manner.EAT if verb == Verb.EAT else Manner.DRINK
    situation.uses.append(Use(row, manner, situation.step, end, prop, amount=float(asked > 0)))
    name = situation.stage.targets[prop].name
    if verb == Verb.EAT and not asked:
        interactions.holds[row] = NOTHING
        entity = situation.things.first_target + prop
        situation.things.destroyed_at[entity] = (end - STEPS_PER_SECOND // 2) * STEP
        situation.events.append(Event(end * STEP, row, Happened.ATE, name))
    else:
        situation.events.append(
            Event(end * STEP, row, Happened.BIT if verb == Verb.EAT else Happened.DRANK, name)
        )


def go_to_pour(situation: Situation, interactions: Interactions, row: int) -> Work[None]:
    index = target_of(situation, row)
    if named_prop(situation, row) != NOTHING and lacks_prop(
        situation, interactions, row, "pour from"
    ):
        return
    if interactions.holder_of(index) == row:
        yield from stay_to_use(situation, interactions, row)
        return
    interactions.aim[row] = brim = brim_of(situation, interactions, row)
    spots = spots_to_handle(situation, row, brim)
    complaint = f"cannot reach {situation.target_name(row)}. Clear the floor beside it."
    yield from go_or_fail(situation, row, spots, complaint)


def brim_of(situation: Situation, interactions: Interactions, row: int) -> Floats:
    """Over what is poured into, or for an order that `holds`, before the tap or the machine."""
    index, bodies = target_of(situation, row), situation.bodies
    target, holder = situation.stage.targets[index], interactions.holder_of(index)
    base = situation.base_of(index)
    if holder != NOTHING:
        ahead = direction_of(bodies.heading[holder]) * HELD_AHEAD * bodies.height[holder]
        ground = interactions.whereabouts(situation)[holder]
        base = shifted(ground, ahead) + UP * HELD_AT * bodies.height[holder]
    thing = situation.stage.semantics.named.get(target.name)
    if situation.orders["holds"][row] and thing:
        front = direction_of(np.array(thing.front)) * (thing.half[0] + ABOVE)
        return shifted(base, front) + UP * min(thing.half[2], ABOVE)
    return base + UP * (target.height + ABOVE)


def pour(situation: Situation, interactions: Interactions, row: int) -> None:
    prop, brim = named_prop(situation, row), brim_of(situation, interactions, row)
    end = _begin(situation, interactions, row, SECONDS[Verb.POUR])
    if prop == NOTHING:
        situation.uses.append(Use(row, Manner.TOUCH, situation.step, end, point=as_point(brim)))
    else:
        tips = not situation.orders["holds"][row]
        back = SPOUT * situation.stage.targets[prop].radius * tips
        over = shifted(brim, -direction_of(situation.bodies.heading[row]) * back)
        use = Use(row, Manner.POUR, situation.step, end, prop, as_point(over), TIPPED * tips)
        situation.uses.append(use)
    target = situation.stage.targets[target_of(situation, row)]
    situation.events.append(Event(end * STEP, row, Happened.POURED, target.name))


def go_to_pin_up(situation: Situation, interactions: Interactions, row: int) -> Work[None]:
    if lacks_prop(situation, interactions, row, "pin up"):
        return
    choices = []
    for point, normal in _places_to_pin(situation, interactions, row):
        spots = spots_to_handle(situation, row, shifted(point, normal * ABOVE))
        offsets = (spots.points - point)[:, :2]
        before = (dot(offsets, normal) > 0) & (np.abs(dot(offsets, left_of(normal))) < SQUARE_ON)
        if before.any():
            choices.append((point, Spots(spots.points[before], spots.costs[before])))
            break
        yield None
    complaint = (
        f"cannot pin anything on {situation.target_name(row)}: no free part of it can be reached. "
        "Clear the floor in front of it."
    )
    if not choices:
        fail(situation, row, complaint)
        return
    interactions.aim[row], spots = choices[0]
    yield from go_or_fail(situation, row, spots, complaint)


def pin_up(situation: Situation, interactions: Interactions, row: int) -> None:
    """Something flat is tipped upright, with its front edge at the bottom."""
    index, point = prop_to_use(situation, interactions, row), interactions.aim[row].copy()
    prop, things = situation.stage.targets[index], situation.stage.semantics.named
    normals = _faces_of(situation, row)[1]
    normal = normals[dot(normals, (situation.bodies.position[row] - point)[:2]).argmax()]
    half = things[prop.name].half
    lies_flat = half.argmin() == 2
    depth = half[2] if lies_flat else half[:2].min()
    base = shifted(point, normal * (depth + PIN_GAP)) - UP * prop.height / 2
    turn = float(angle_of(normal)) - things[prop.name].front
    turn += np.pi / 2 * (not lies_flat and half[1] < half[0])
    step = hand_over(situation, interactions, index, row, None, base, turn)
    axis = as_point(np.append(left_of(normal), 0))
    situation.uses.append(
        Use(row, Manner.PIN, situation.step, step, index, axis, np.pi / 2 * lies_flat)
    )


def _faces_of(situation: Situation, row: int) -> tuple[Floats, Floats]:
    """The middles and the normals of a board's two broad faces."""
    board = situation.stage.semantics.named[situation.stage.targets[target_of(situation, row)].name]
    thinnest = int(board.half[:2].argmin())
    normals = direction_of(board.front + thinnest * np.pi / 2 + np.array([0, np.pi]))
    return shifted(board.centre, normals * board.half[thinnest]), normals


def _places_to_pin(
    situation: Situation, interactions: Interactions, row: int
) -> list[tuple[Floats, Floats]]:
    """Points on the board and their normals: the near face first, and from its middle outwards."""
    targets, here = situation.stage.targets, situation.bodies.position[row]
    board = situation.stage.semantics.named[targets[target_of(situation, row)].name]
    size = targets[prop_to_use(situation, interactions, row)].radius
    leeway = np.maximum(board.half - size, 0)
    height = here[2] + PINNED_AT * situation.bodies.height[row]
    height = board.centre[2] + np.clip(height - board.centre[2], -leeway[2], leeway[2])
    offsets = PLACES_ON_A_BOARD * (size * 1.5)
    offsets = offsets[np.abs(offsets) <= leeway[:2].max()]
    pinned = [situation.base_of(use.prop) for use in situation.uses if use.manner == Manner.PIN]
    places = []
    for middle, normal in sorted(
        zip(*_faces_of(situation, row), strict=True), key=lambda face: flat_distance(face[0], here)
    ):
        for offset in offsets:
            point = np.append(middle[:2] + left_of(normal) * offset, height)
            if all(flat_distance(point, other) > size for other in pinned):
                places.append((point, normal))
    return places


def _begin(situation: Situation, interactions: Interactions, row: int, seconds: float) -> int:
    """Returns the step at which it will end."""
    unstow(situation, interactions, row, named_prop(situation, row))
    interactions.occupy(situation, row, round(seconds * STEPS_PER_SECOND))
    interactions.done_at[row] = interactions.busy_until[row]
    return int(interactions.done_at[row])
