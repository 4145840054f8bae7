"""Finds pairs of limbs, and their three main joints, by how well their lengths suit a human's."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...world.arrays import TINY, Floats, length, stations_of
from ..names import body_part
from .tree import NO_BONE, Tree

COMPARED = 4  # bones of two limbs
UNLIKE = 0.15  # of their length, by which those may differ
SHORTER_SIDE = 0.6  # of the longer, which may be holding something
MOST_PAIRS = 8
LONGEST_LIMB = 10  # bones to its wrist or ankle
# Costs are squared standard deviations.
SKIPPED, SKIPPED_UNEVENLY, DETOUR_COST, SHORT_LIMB = 0.3, 0.8, 100.0, 3.0
NAMED, FINGERED, LONG_LEAD = 3.0, 2.0, 10.0


class Proportions(NamedTuple):
    """Usual ratios, and the standard deviations of their logarithms."""

    usual: tuple[float, float, float]
    """Upper part to lower, what lies beyond to the lower, and half the span to the upper."""
    spread: tuple[float, float, float]
    words: tuple[set[str], set[str], set[str]]
    lead: float
    """The most that comes before the limb, as a collarbone does, against its upper part."""


ARMS = Proportions(
    (1.1, 0.7, 0.65),
    (0.3, 0.6, 0.6),
    ({"upperarm", "uparm", "bicep"}, {"forearm", "lowerarm", "elbow"}, {"hand", "wrist"}),
    lead=0.9,
)
LEGS = Proportions(
    (1.0, 0.5, 0.25),
    (0.3, 0.8, 0.9),
    ({"thigh", "upperleg", "upleg"}, {"shin", "calf", "lowerleg", "knee"}, {"foot", "ankle"}),
    lead=0.45,
)


class Pair(NamedTuple):
    """Two chains that mirror each other, each from its first bone to its furthest."""

    fork: int
    chains: tuple[list[int], list[int]]
    reach: float


class Fit(NamedTuple):
    joints: tuple[int, int, int]
    """Places in the chains."""
    cost: float


def find_pairs(tree: Tree) -> list[Pair]:
    """The longest first."""
    pairs = []
    for fork, children in tree.children.items():
        if fork == NO_BONE or len(children) < 2:
            continue
        chains = [_main_chain(tree, child) for child in children]
        for one, other in combinations((each for each in chains if len(each) >= 3), 2):
            first, second = (np.diff(stations_of(points_of(tree, each))) for each in (one, other))
            count = min(COMPARED, len(one) - 1, len(other) - 1)
            difference = np.abs(first[:count] - second[:count]).sum()
            shorter, longer = sorted((first.sum(), second.sum()))
            if difference < UNLIKE * first[:count].sum() and shorter > SHORTER_SIDE * longer:
                pairs.append(Pair(fork, (one, other), shorter))
    return sorted(pairs, key=lambda pair: -pair.reach)[:MOST_PAIRS]


def points_of(tree: Tree, chain: list[int]) -> Floats:
    """Its joints and its tip. Importers guess a leaf's length, so that is kept within reason."""
    heads, last = tree.bones.heads[chain], chain[-1]
    own = length(tree.bones.tails[last] - heads[-1])
    most = length(heads[-1] - heads[-2]) if len(chain) > 1 else own
    return np.vstack([heads, heads[-1] + tree.bones.directions[last] * min(own, most)])


def fit_limbs(tree: Tree, pair: Pair, proportions: Proportions) -> Fit:
    chain, other = pair.chains
    points = points_of(tree, chain)
    stations, count = stations_of(points), min(len(chain), len(other), LONGEST_LIMB)
    joints = np.array(list(combinations(range(count), 3)))
    start, middle, end = joints.T
    upper, lower = length(points[middle] - points[start]), length(points[end] - points[middle])
    half_span = length(points[start] - tree.bones.heads[np.array(other)[start]]) / 2
    sizes = np.array([[upper, stations[-1] - stations[end], half_span], [lower, lower, upper]])
    ratios = np.subtract(*np.log(sizes + TINY)).T - np.log(proportions.usual)
    cost = ((ratios / proportions.spread) ** 2).sum(axis=1)
    # The bones that a part is split into lie in line, and both parts are split alike.
    cost += SKIPPED * (end - start - 2) + SKIPPED_UNEVENLY * np.abs(end - 2 * middle + start)
    cost += DETOUR_COST * ((stations[end] - stations[start]) / (upper + lower + TINY) - 1)
    cost -= SHORT_LIMB * np.log((upper + lower + TINY) / stations[-1])
    cost += LONG_LEAD * np.maximum(stations[start] / (upper + TINY) - proportions.lead, 0)
    cost -= FINGERED * np.array([len(tree.children[bone]) > 2 for bone in chain])[end]
    for places, words in zip(joints.T, proportions.words, strict=True):
        is_named = np.array([body_part(tree.bones.names[bone])[0] in words for bone in chain])
        cost -= NAMED * (places == is_named.argmax()) * is_named.any()
    best = int(cost.argmin())
    return Fit(tuple(joints[best].tolist()), float(cost[best]))


def _main_chain(tree: Tree, bone: int) -> list[int]:
    """Through the most joints, since a sword is longer than a finger."""
    return max(tree.chains(bone), key=lambda c: (len(c), stations_of(points_of(tree, c))[-1]))
