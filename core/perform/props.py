"""Where each prop is at every step, and where its holders' hands should be.

The prop's path comes first and the hands follow it, so it cannot jump when it changes hands.
"""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from ..world.arrays import TINY, UP, Floats, cross, length, shortest_turn, smoothstep, turned
from ..world.handles import Handle
from ..world.interactions import GRIPPING, Handover, Manner, Use
from ..world.stacks import Placing, loads_of
from ..world.stage import Stage, Target
from ..world.take import Take
from .handled import Carrier, PropPath, follow_through, handle, let_be, pin, ride, wind_up
from .rotations import level_axes
from .uses import after, during

LIFT = 0.04  # metres by which a prop rises clear of what it stood on
DWELL = 2  # steps for which it is held still as it changes hands
ONE_HANDED = 0.11  # metres from its middle to its side, at most
BULKY, SLENDER = 0.45, 0.05  # metres: a length that takes both hands, and half the width of a pole
PALM = 0.015  # metres from the hand's bone to its skin
SHARED, YIELDS = 0.99, 0.005
"""Of two claims on the left hand, the heavier wins. These put a pile before a second hand."""
LETTING_GO = 10  # steps
ON_THE_PROP, HANGING = 0.02, 0.15  # metres from a keyed palm to where it should be
EASILY_TAKEN = np.radians(80)  # from where a handle at the side is carried
LUGGAGE = 0.25  # metres high, from which a thing hangs by its handle beside the leg
BY_THE_LEG = 0.05  # metres
RAIL = 0.02  # metres in radius, of a door's handle or a chair's back
SIDES = np.array([1.0, -1.0])
LEFT_HAND, RIGHT_HAND = 0, 1
MOVES_ITSELF = {Manner.FALL, Manner.SLIDE, Manner.SWING}


@dataclass(frozen=True, eq=False)
class Grasp:
    """One spell of holding a prop, as arrays of (steps, hands, ...)."""

    palms: Floats
    weights: Floats
    """From 0, where the clips have the hand, to 1 on the prop."""
    normals: Floats
    """The way that each palm faces."""
    girth: float = 0.0
    """The radius of what the fingers close round, in metres."""


def nearness(handover: Handover, steps: int) -> Floats:
    """At each step: 1 as the prop changes hands, easing to 0 before and after."""
    apart = np.abs(np.arange(steps) - handover.step)
    return smoothstep((handover.reach - apart) / (handover.reach - DWELL))


def move_props(
    stage: Stage, take: Take, carriers: dict[int, Carrier]
) -> tuple[dict[int, PropPath], dict[int, list[Grasp]]]:
    """The path of each prop that moves, by target, and the grasps of each carrier, by row.

    Records are taken in order of time. Each writes its prop's path from then to the end, and the
    paths of whatever stands on that.
    """
    targets, steps = stage.targets, take.clock.steps
    paths: dict[int, PropPath] = {}
    grasps: dict[int, list[Grasp]] = {row: [] for row in carriers}
    uses: dict[int, list[Use]] = defaultdict(list)
    for use in take.uses:
        uses[use.prop].append(use)
    records: list[Handover | Use] = [*take.handovers]
    records += [use for use in take.uses if use.manner in MOVES_ITSELF and use.start < steps]
    held: set[int] = set()
    loads: dict[int, list[int]] = {}
    for record in sorted(records, key=_step_of):
        index, step = record.prop, min(_step_of(record), steps - 1)
        prop, path = (
            targets[index],
            paths.setdefault(index, PropPath.at_rest(targets[index], steps)),
        )
        was, is_swung = path.at(step), isinstance(record, Use) and record.manner == Manner.SWING
        if index not in held:
            loads[index] = [] if is_swung else _loads(stage, paths, index, step, held)
        held.discard(index)
        if isinstance(record, Use):
            let_be(path, prop, record)
        elif record.taker is None:
            path.rest(record.step, np.array(record.base), was.turn)
        else:
            held.add(index)
            thing, later = stage.semantics.named.get(prop.name), _next_of(take, record)
            spell = _Spell(prop, carriers[record.taker], record, later, uses[index])
            grasps[record.taker].append(spell.carry(path, thing.front if thing else 0.0))
        for load in loads[index]:
            own = paths.setdefault(load, PropPath.at_rest(targets[load], steps))
            ride(own, targets[load], path, prop, was, step)
    for index, path in paths.items():
        pin(path, uses[index], [h for h in take.handovers if h.prop == index and h.giver is None])
    for use in take.uses:
        if use.manner == Manner.GRIP and use.character in carriers and use.prop in paths:
            own_grasps, carrier = grasps[use.character], carriers[use.character]
            own_grasps.append(
                _gripping(use, targets[use.prop], paths[use.prop], carrier, own_grasps)
            )
    return paths, grasps


def _step_of(record: Handover | Use) -> int:
    return record.step if isinstance(record, Handover) else record.start


def _next_of(take: Take, handover: Handover) -> Handover | None:
    later = (each for each in take.handovers if each.prop == handover.prop)
    return min((each for each in later if each.step > handover.step), key=_step_of, default=None)


def _loads(
    stage: Stage, paths: dict[int, PropPath], index: int, step: int, held: set[int]
) -> list[int]:
    loose = {
        other: paths[other].at(step) if other in paths else Placing(target.position, 0.0)
        for other, target in enumerate(stage.targets)
        if target.is_prop and other not in held
    }
    return loads_of(index, loose[index], loose, stage.targets)


class _Spell:
    """A prop in one character's hands, from one handover to the next."""

    def __init__(
        self,
        prop: Target,
        carrier: Carrier,
        taken: Handover,
        given: Handover | None,
        uses: list[Use],
    ) -> None:
        self.prop, self.carrier, self.taken, self.given = prop, carrier, taken, given
        self.steps = len(carrier.heading)
        self.first = min(taken.step, self.steps - 1)
        self.last = min(given.step if given else self.steps, self.steps - 1)
        own = [use for use in uses if taken.step <= use.end and use.character == taken.taker]
        self.uses = [use for use in own if given is None or use.start < given.step]
        self.throw = next((use for use in self.uses if use.manner == Manner.THROW), None)
        self.is_caught = any(use.manner == Manner.FALL and use.end == taken.step for use in uses)

    def carry(self, path: PropPath, front: float) -> Grasp:
        """Write the prop's path from the first handover on."""
        prop, carrier, taken, given = self.prop, self.carrier, self.taken, self.given
        turn = float(path.turn[self.first])
        bearing = turn - float(carrier.heading[self.first])
        bar = prop.handle
        # It comes round in the hand, until its handle is towards that.
        spin = float(shortest_turn(np.array(bar.carried_turn - bearing))) if bar else 0.0
        if bar and not bar.is_on_top:
            front = bar.angle + np.pi
        offsets, used = _grip_on(prop, bearing)
        arriving = nearness(taken, self.steps)
        turns = carrier.heading + bearing + spin * (1 - arriving)
        held = PropPath(_carried(prop, carrier, bearing + spin), turns, np.zeros((self.steps, 3)))
        stowed = handle(held, prop, front, carrier, self.uses)
        for handover in filter(None, (taken, None if self.throw else given)):
            near = nearness(handover, self.steps)[:, None]
            held.base[:] += (np.array(handover.base) - held.base) * near
            held.base[:] += UP * LIFT * 4 * near * (1 - near)
        if given and self.throw:
            wind_up(held, prop, carrier, self.throw, np.array(given.base), bool(used.all()))
        if given is not None and given.turn is not None:
            amiss = shortest_turn(np.array(given.turn - held.turn[self.last]))
            held.turn[:] += amiss * nearness(given, self.steps)
        for whole, part in zip(vars(path).values(), vars(held).values(), strict=True):
            whole[taken.step :] = part[taken.step :]

        grasp = self._grasp(held, offsets, used)
        if bar:
            is_handy = bar.is_on_top or abs(spin) < EASILY_TAKEN
            grasp = self._by_the_handle(
                grasp, held, bar, (1 - stowed) * (1 - arriving * (not is_handy))
            )
        grasp = _with_uses(grasp, stowed, self.uses)
        _follow_hands(path, grasp, carrier, taken, given)
        return grasp

    def _spanned(self, values: Floats) -> Floats:
        """Outside its spell, a hand is on its way to or from where the prop changes hands."""
        return np.asarray(values[np.clip(np.arange(self.steps), self.first, self.last)])

    def _bases(self, held: PropPath) -> Floats:
        now, base = np.arange(self.steps)[:, None], self._spanned(held.base)
        base = np.where(now < self.taken.step, self.taken.base, base)
        return base + follow_through(self.throw, self.steps) if self.throw else base

    def _grasp(self, held: PropPath, offsets: Floats, used: Floats) -> Grasp:
        now, axes = np.arange(self.steps), self.carrier.axes
        weight = np.where(now < self.taken.step, nearness(self.taken, self.steps), 1)
        if self.given is not None:
            weight = np.where(now > self.given.step, nearness(self.given, self.steps), weight)
        weights = weight[:, None] * used
        if self.is_caught:
            both = nearness(self.taken, self.steps) * SHARED
            weights[:, LEFT_HAND] = np.maximum(weights[:, LEFT_HAND], both)
        palms = self._bases(held)[:, None] + np.einsum("sij,hj->shi", axes, offsets)
        normals = -SIDES[:, None] * axes[:, None, :, 1]
        return Grasp(palms, weights, normals, abs(float(offsets[RIGHT_HAND, 1])) - PALM)

    def _by_the_handle(self, grasp: Grasp, held: PropPath, bar: Handle, share: Floats) -> Grasp:
        """The right hand goes from the prop's body to its handle, by a share at each step."""
        share = self._spanned(share)[:, None]
        point = self._spanned(held.point(self.prop, bar.offset) - held.base) + self._bases(held)
        palms, beside = grasp.palms.copy(), grasp.normals[:, RIGHT_HAND] * (bar.girth + PALM)
        palms[:, RIGHT_HAND] += (point - beside - palms[:, RIGHT_HAND]) * share
        return Grasp(palms, grasp.weights, grasp.normals, bar.girth)


def _grip_on(prop: Target, bearing: float) -> tuple[Floats, Floats]:
    """From a prop's base to each palm, in the holder's space, and which of the two are used."""
    half_width = _half_size(prop, bearing)[1]
    # Each palm closes in from its side until it meets the prop.
    middles = np.tile(prop.position + UP * prop.height / 2, (2, 1))
    left = level_axes(-bearing)[:, 1]
    outside = SIDES * (half_width + PALM)
    hit, fraction = prop.footprint.first_hits(middles + outside[:, None] * left, middles)
    aside = np.where(hit < 0, outside, outside * (1 - fraction) + SIDES * PALM)
    offsets = np.column_stack([np.zeros(2), aside, np.full(2, prop.height / 2)])
    return offsets, np.array([_takes_both(prop, bearing), True], dtype=float)


def _takes_both(prop: Target, bearing: float) -> bool:
    half = _half_size(prop, bearing)
    is_bulky = max(2 * half.max(), prop.height) > BULKY and half.min() > SLENDER
    return bool(half[1] > ONE_HANDED or is_bulky) and not prop.handle


def _gripping(
    use: Use, prop: Target, path: PropPath, carrier: Carrier, others: list[Grasp]
) -> Grasp:
    """Hands that go with a door or with furniture. One that is full is left out."""
    steps = len(path.turn)
    first = min(use.start + GRIPPING, steps - 1)
    now = np.clip(np.arange(steps), first, max(use.end - GRIPPING, first))
    offset = np.array(use.point) - path.base[first]
    point = path.base[now] + turned(offset, path.turn[now] - path.turn[first])
    ahead, left = carrier.axes[first, :, 0], carrier.axes[first, :, 1]
    is_free = np.max([np.zeros(2), *(each.weights[first] for each in others)], axis=0) < 1 / 2
    if use.amount:
        used = is_free
    else:
        is_to_the_left = cross(ahead, point[first] - carrier.front[first]) > carrier.hand_aside
        takes_left = is_free[LEFT_HAND] and (is_to_the_left or not is_free[RIGHT_HAND])
        used = np.array([takes_left, not takes_left])
    # Hands lie over a handle or a top edge, and flat against anything taller.
    is_flat = use.amount and offset[2] < prop.height - RAIL
    normal, girth = (ahead, 0.0) if is_flat else (-UP, RAIL)
    clear = PALM if use.amount else PALM + RAIL
    palms = (point - normal * clear)[:, None] + SIDES[:, None] * left * use.amount
    weights = during(use.start, use.end, GRIPPING, steps)[:, None] * used
    return Grasp(palms, weights, np.broadcast_to(normal, palms.shape), girth)


def _follow_hands(
    path: PropPath, grasp: Grasp, carrier: Carrier, taken: Handover, given: Handover | None
) -> None:
    """Where keyed hands are not on a prop that they hold, the prop goes to them."""
    if (palms := carrier.palms) is None:
        return
    steps, spell = len(palms), slice(taken.step, given.step if given else None)
    weights = (grasp.weights / np.maximum(grasp.weights.sum(axis=1, keepdims=True), TINY))[
        ..., None
    ]
    gap = ((palms - grasp.palms) * weights).sum(axis=1)
    share = smoothstep((length(gap) - ON_THE_PROP) / ON_THE_PROP)
    # Between two hands that hang, a crate would be inside the body.
    is_two_handed = grasp.weights.min(axis=1)
    share *= 1 - is_two_handed * smoothstep((length(gap) - HANGING) / HANGING)
    # A prop is beside the palm, where for an arm that hangs the thigh is. There it goes in front.
    aside = ((grasp.palms - path.base[:, None]) * weights).sum(axis=1) * (1, 1, 0)
    in_front = aside + carrier.axes[:, :, 0] * length(aside)[:, None]
    in_hand = path.base + gap + in_front * smoothstep(-gap[:, 2:] / HANGING - 1 / 2)
    for handover in filter(None, (taken, given)):
        in_hand += (np.array(handover.base) - in_hand) * nearness(handover, steps)[:, None]
    path.base[spell] += ((in_hand - path.base) * share[:, None])[spell]


def _with_uses(grasp: Grasp, stowed: Floats, uses: list[Use]) -> Grasp:
    """The left hand takes over what is stowed, and no hand holds what has been eaten."""
    left, right = grasp.weights.T
    # What lies higher in a pile yields the hand to what is under it.
    height = max((use.amount for use in uses if use.manner == Manner.STOW), default=0)
    weights = np.column_stack([left * (1 - stowed) * SHARED, right * (1 - stowed)])
    weights[:, 0] += right * stowed * (1 - YIELDS * min(height, 1))
    for use in (use for use in uses if use.manner == Manner.EAT and not use.amount):
        weights *= 1 - after(use._replace(start=use.end - LETTING_GO), len(stowed))[:, None]
    return replace(grasp, weights=weights)


def _half_size(prop: Target, bearing: float) -> Floats:
    """Along and across its holder's heading, beyond which it is turned by a bearing."""
    corners = prop.triangles.reshape(-1, 3) - prop.position
    return np.asarray(np.abs(corners @ level_axes(-bearing)).max(axis=0, initial=0)[:2])


def _carried(prop: Target, carrier: Carrier, bearing: float) -> Floats:
    half_depth, half_width = _half_size(prop, bearing)
    bar = prop.handle
    if bar and bar.is_on_top and prop.height > LUGGAGE and carrier.arm_length:
        aside = carrier.hand_aside + half_width + BY_THE_LEG
        palm = carrier.hanging - carrier.axes[:, :, 1] * aside
        base = palm - turned(bar.offset, carrier.heading + bearing)
        base[:, 2] = np.maximum(base[:, 2], carrier.feet[:, 2] + LIFT)
        return np.asarray(base)
    aside = 0 if _takes_both(prop, bearing) else max(carrier.hand_aside - half_width, 0)
    offset = np.array([half_depth, -aside, -prop.height / 2])
    return np.asarray(carrier.front + carrier.axes @ offset)
