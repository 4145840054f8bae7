"""Maps a rig's bones to the reference skeleton's slots, by structure, positions and weights.

Names only tip the balance between bones that would suit equally.
"""

from itertools import permutations

import numpy as np

from ...world.arrays import TINY, Floats, length, unit
from ..names import body_part, words
from .extremities import face_of, fingers_of, toe_of
from .limbs import ARMS, LEGS, Fit, Pair, find_pairs, fit_limbs, points_of
from .slots import ARM, LEG, REQUIRED, SIDES
from .tree import NO_BONE, Bones, Tree

Slots = dict[str, int]
POOR_FIT = 0.05  # against the limbs' reach, for each unit of their cost
FROM_THE_HIPS, LOWEST = 0.5, 0.5  # the arms branch off above the legs, and the feet are lowest
WAIST = 0.3  # of the way from the hips to the shoulders
SKULL_BASE = 0.45  # of the way from the shoulders to the crown
NAMED_HEAD = 3.0
NAMED_SIDE, USUAL_SIDE = 1.5, 0.2  # against the way that the toes point
STANDS_STRAIGHT = 0.85  # the cosine between the legs and the trunk of one who stands upright
MIRRORED = 0.9  # the cosine between the lines across a symmetrical pose


def find_slots(bones: Bones) -> tuple[Slots, Tree] | None:
    """For any skeleton with two legs, two arms and a head, in any pose."""
    if bones.deforms.sum() < len(REQUIRED):
        return None
    has_skin = np.count_nonzero(bones.skin) > len(REQUIRED) / 2
    for build in (Tree.skinned, Tree.bare) if has_skin else (Tree.bare,):
        tree = build(bones)
        if slots := _slots_in(tree):
            return slots, tree
    return None


def is_symmetrical(slots: Slots, heads: Floats) -> bool:
    """Not so of the zero pose of some captures, whose limbs point any way."""
    across = unit(np.array([np.subtract(*_both(slots, heads, part)) for part in (*LEG, *ARM)]))
    return bool((across @ across[0]).min() > MIRRORED)


def stands_upright(slots: Slots, heads: Floats) -> bool:
    parts = "Foot", "Thigh", "UpperArm"
    feet, hips, shoulders = (_both(slots, heads, part).mean(axis=0) for part in parts)
    trunk = unit(np.array([shoulders, heads[slots["Head"]]]) - hips)
    return bool((trunk @ unit(hips - feet)).min() > STANDS_STRAIGHT)


def is_at_ease(slots: Slots, heads: Floats) -> bool:
    """Whether a pose is a T-pose, an A-pose or the like, from which turns can be measured."""
    return is_symmetrical(slots, heads) and stands_upright(slots, heads)


def trunk_of(slots: Slots, heads: Floats) -> Floats:
    """The direction from the hips to the shoulders."""
    hips, shoulders = (_both(slots, heads, part).mean(axis=0) for part in ("Thigh", "UpperArm"))
    return unit(shoulders - hips)


def _both(slots: Slots, heads: Floats, part: str) -> Floats:
    return heads[[slots[f"{part}.{side}"] for side in SIDES]]


def _slots_in(tree: Tree) -> Slots:
    pairs = find_pairs(tree)
    fits = [(fit_limbs(tree, pair, LEGS), fit_limbs(tree, pair, ARMS)) for pair in pairs]
    choices = []
    for lower, upper in permutations(range(len(pairs)), 2):
        legs, arms = pairs[lower], pairs[upper]
        if _are_apart(tree, legs, arms) and (neck := _neck(tree, legs, arms)):
            cost = POOR_FIT * (fits[lower][0].cost + fits[upper][1].cost)
            merit = _merit(tree, legs, arms, pairs[0].reach) - cost
            choices.append((merit, lower, upper, neck))
    if not choices:
        return {}
    _, lower, upper, neck = max(choices)
    slots = _limbs(tree, pairs[lower], fits[lower][0], pairs[upper], fits[upper][1])
    slots |= _trunk(tree, slots, pairs[lower].fork, pairs[upper].fork, neck)
    for side in SIDES:
        slots |= toe_of(tree, slots[f"Foot.{side}"], side)
        slots |= fingers_of(tree, slots[f"Hand.{side}"], side)
    left = unit(np.subtract(*_both(slots, tree.bones.heads, "UpperArm")))
    return slots | face_of(tree, slots["Head"], left)


def _are_apart(tree: Tree, legs: Pair, arms: Pair) -> bool:
    above = tree.lineage(legs.fork), tree.lineage(arms.fork)
    firsts = {chain[0] for pair in (legs, arms) for chain in pair.chains}
    return len(firsts) == 4 and firsts.isdisjoint(above[0] + above[1]) and above[0][0] in above[1]


def _merit(tree: Tree, legs: Pair, arms: Pair, longest: float) -> float:
    feet, hands = (tree.bones.heads[pair.chains[0][-1], 2] for pair in (legs, arms))
    merit = (legs.reach + min(arms.reach, legs.reach)) / longest + LOWEST * (feet < hands)
    return float(merit + FROM_THE_HIPS * (legs.fork in tree.lineage(arms.fork)[:-1]))


def _neck(tree: Tree, legs: Pair, arms: Pair) -> list[int]:
    """The bones from the arms' fork to the head."""
    bones, firsts = tree.bones, [chain[0] for pair in (legs, arms) for chain in pair.chains]
    hips, shoulders = (bones.heads[[c[1] for c in p.chains]].mean(axis=0) for p in (legs, arms))
    up, taken = unit(shoulders - hips), {*firsts, *tree.lineage(legs.fork)}
    above = [b for each in tree.children[arms.fork] if each not in taken for b in tree.below(each)]
    joints, tips = ((ends - shoulders) @ up for ends in (bones.heads, bones.tails))
    if not above or tips[above].max() <= 0:
        return []
    lineage = tree.lineage(above[int(tips[above].argmax())])
    chain = lineage[lineage.index(arms.fork) + 1 :]
    has_face = np.array([len(tree.children[bone]) > 1 for bone in chain])
    merit = bones.skin[chain] / (bones.skin[chain].max() + TINY)
    merit += (tips - joints)[chain] / tips[chain[-1]] + has_face * (has_face.cumsum() == 1)
    merit -= np.abs(joints[chain] / tips[chain[-1]] - SKULL_BASE) / SKULL_BASE
    merit += [NAMED_HEAD * (body_part(bones.names[bone]) == ("head", "")) for bone in chain]
    head = int(merit.argmax())
    # The root of a face's bones shares the head's joint.
    while head and np.allclose(*bones.heads[chain[head - 1 : head + 1]]):
        head -= 1
    return chain[: head + 1]


def _limbs(tree: Tree, legs: Pair, leg: Fit, arms: Pair, arm: Fit) -> Slots:
    bones, slots = tree.bones, Slots()
    hip, knee, ankle = leg.joints
    across, arms_across = (
        unit(np.subtract(*(bones.heads[chain[fit.joints[0]]] for chain in pair.chains)))
        for pair, fit in ((legs, leg), (arms, arm))
    )
    points = points_of(tree, legs.chains[0])
    toes = np.cross(unit(points[knee] - points[ankle]), unit(points[-1] - points[ankle]))
    first_is_left = toes @ across + USUAL_SIDE * across[0] + _named_left(bones, legs)
    first_arm_is_left = np.sign(first_is_left) * (across @ arms_across) + _named_left(bones, arms)
    for side, chain in zip(SIDES, legs.chains[:: 1 if first_is_left > 0 else -1], strict=True):
        slots |= {
            f"{part}.{side}": chain[k] for part, k in zip(LEG, (hip, knee, ankle), strict=True)
        }
    for side, chain in zip(SIDES, arms.chains[:: 1 if first_arm_is_left > 0 else -1], strict=True):
        slots |= {f"{part}.{side}": chain[k] for part, k in zip(ARM, arm.joints, strict=True)}
        if arm.joints[0] > 0:
            slots[f"Shoulder.{side}"] = chain[0]
    return slots


def _named_left(bones: Bones, pair: Pair) -> float:
    """Positive where the names say that the first chain is the left one."""
    sides = [body_part(bones.names[chain[1]])[1] for chain in pair.chains]
    says = (sides == list(SIDES)) - (sides == list(SIDES[::-1]))
    return NAMED_SIDE * says * (-1 if bones.is_mirrored else 1)


def _trunk(tree: Tree, limbs: Slots, seat: int, fork: int, neck: list[int]) -> Slots:
    heads = tree.bones.heads
    hips, shoulders = (_both(limbs, heads, part).mean(axis=0) for part in ("Thigh", "UpperArm"))
    height = (heads - hips) @ (shoulders - hips) / length(shoulders - hips) ** 2
    shared = [bone for bone in tree.lineage(seat) if bone in tree.lineage(fork)]
    spine = tree.lineage(fork)[len(shared) :]
    pelvis, above = shared[-1], tree.parents[shared[-1]]
    # Biped hangs its thighs from the first bone of the spine, and its arms from the neck.
    if above != NO_BONE and 2 * length(heads[above] - hips) < length(heads[pelvis] - hips):
        pelvis = above
    is_neck = height[fork] > 1 or "neck" in words(tree.bones.names[fork])
    if len(spine) > 1 and len(neck) == 1 and is_neck:
        neck = [spine.pop(), *neck]
    slots = {"Hips": pelvis, "Head": neck[-1]} | dict(zip(("Neck",), neck[:-1], strict=False))
    slots |= dict(zip(("Chest",), spine[-1:], strict=False))
    if len(spine) > 1:
        slots["Spine"] = min(spine[:-1], key=lambda bone: abs(height[bone] - WAIST))
    return slots
