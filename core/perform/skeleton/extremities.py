"""Finds the toes, the fingers, the jaw and the eyes, once the limbs and the head are known."""

import numpy as np

from ...world.arrays import Floats, length, unit, unit_and_length
from ..names import body_part, words
from .limbs import points_of
from .slots import DIGITS, SIDES, finger
from .tree import Tree

LEAST_FINGERS = 3  # with fewer, there is no telling which they are
PALM = 0.55  # a bone that begins so much nearer to the wrist than the next is of the palm
PLAIN_FACE = 5  # bones; among more, only names can tell the eyes from the lids
_ABOUT_THE_EYE = {"lid", "brow", "blink", "lash", "target"}


def toe_of(tree: Tree, foot: int, side: str) -> dict[str, int]:
    """The joint furthest along the foot, which is neither a heel nor a twist bone."""
    bones = tree.bones
    toes = [toe for toe in tree.children[foot] if "heel" not in words(bones.names[toe])]
    along = (bones.heads[toes] - bones.heads[foot]) @ bones.directions[foot]
    return {f"Toe.{side}": toes[int(along.argmax())]} if toes and along.max() > 0 else {}


def fingers_of(tree: Tree, hand: int, side: str) -> dict[str, int]:
    heads = tree.bones.heads
    chains = [_own_part(tree, chain[1:]) for chain in tree.chains(hand)]
    chains = [chain for chain in chains if len(chain) > 1]
    chains = sorted(chains, key=lambda c: -np.count_nonzero(tree.bones.skin[c]))[: len(DIGITS)]
    if len(chains) < LEAST_FINGERS:
        return {}
    tips = np.array([points_of(tree, chain)[-1] for chain in chains])
    ways, reach = unit_and_length(tips - heads[hand])
    # The thumb is the shortest, and points away from the rest.
    thumb = chains[int((reach / reach.max() + ways @ unit(ways.sum(axis=0))).argmin())]
    others = [_past_the_palm(tree, hand, chain) for chain in chains if chain != thumb]
    outer = heads[[chain[0] for chain in others]]
    last = outer[length(outer - heads[thumb[-1]]).argmax()]
    others.sort(key=lambda chain: -float(length(heads[chain[0]] - last)))
    return {
        slot: bone
        for digit, chain in zip(DIGITS, (thumb, *others), strict=False)
        for slot, bone in zip(finger(digit, side), chain, strict=False)
    }


def face_of(tree: Tree, head: int, left: Floats) -> dict[str, int]:
    bones, face = tree.bones, tree.below(head)[1:]
    aside = (bones.heads - bones.heads[head]) @ left
    jaws = [bone for bone in face if "jaw" in words(bones.names[bone])]
    eyes = [bone for bone in face if _is_eye(bones.names[bone])]
    if len(face) <= PLAIN_FACE:
        is_central = np.abs(aside) < length(bones.tails[head] - bones.heads[head]) / 20
        eyes = eyes or [bone for bone in face if not is_central[bone] and not tree.children[bone]]
        points_down = bones.directions @ bones.directions[head] < 0
        jaws = jaws or [b for b in tree.children[head] if is_central[b] and points_down[b]]
    slots = {"Jaw": jaws[0]} if jaws else {}
    if len(eyes) == len(SIDES):
        eyes.sort(key=lambda bone: -aside[bone])
        slots |= {f"Eye.{side}": bone for side, bone in zip(SIDES, eyes, strict=True)}
    return slots


def _own_part(tree: Tree, chain: list[int]) -> list[int]:
    shared = [place for place, bone in enumerate(chain) if len(tree.children[bone]) > 1]
    return chain[max(shared, default=-1) + 1 :]


def _past_the_palm(tree: Tree, hand: int, chain: list[int]) -> list[int]:
    first, second = length(tree.bones.heads[chain[:2]] - tree.bones.heads[hand])
    return chain[1:] if len(chain) > 2 and first < PALM * second else chain


def _is_eye(name: str) -> bool:
    return body_part(name)[0] == "eye" and _ABOUT_THE_EYE.isdisjoint(words(name))
