"""The bones that shape a body, joined as the body is, whatever their rig hangs them from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...world.arrays import Floats, Ints, Mask, length, unit
from ..names import words
from .slots import REQUIRED

NO_BONE = -1
SAME_JOINT = 1e-3  # of the skeleton's size
PARALLEL = 0.999  # a cosine
IN_LINE = 0.85  # the cosine within which a loose foot lies along its shin
LOOSE_SHARE = 0.3  # of all the bones: a loose hand or foot has fewer
_HELPER_WORDS = {"ik", "pole", "target", "end", "nub"}


@dataclass(frozen=True, eq=False)
class Bones:
    """A whole armature in one pose, with Z up."""

    names: tuple[str, ...]
    parents: Ints
    heads: Floats
    tails: Floats
    deforms: Mask
    skin: Floats
    """How much of the surface each carries. A bare skeleton has none."""
    is_mirrored: bool = False

    def ancestors(self, bone: int) -> list[int]:
        parent = int(self.parents[bone])
        return [] if parent == NO_BONE else [parent, *self.ancestors(parent)]

    @cached_property
    def directions(self) -> Floats:
        return unit(self.tails - self.heads)


class Tree:
    """Over some of the bones, and whichever others lie between them."""

    def __init__(self, bones: Bones, wanted: Mask) -> None:
        self.bones, self._wanted = bones, np.flatnonzero(wanted)
        self._near = SAME_JOINT * np.ptp(bones.heads, axis=0).max()
        self.parents: dict[int, int] = {}
        for bone in self._wanted.tolist():
            while bone != NO_BONE and bone not in self.parents:
                self.parents[bone] = self._parent_of(bone)
                bone = self.parents[bone]
        self._list_children()
        self._join_loose_ends()

    @classmethod
    def skinned(cls, bones: Bones) -> "Tree":
        return cls(bones, bones.deforms & (bones.skin > 0))

    @classmethod
    def bare(cls, bones: Bones) -> "Tree":
        """With no skin to go by, names must tell the controls and the tips from the body."""
        named = [set(words(name)) for name in bones.names]
        is_marked = np.array(["def" in each for each in named])
        is_helper = np.array([bool(_HELPER_WORDS & each) for each in named])
        wanted = is_marked if is_marked.sum() >= len(REQUIRED) else ~is_helper
        return cls(bones, bones.deforms & wanted)

    def lineage(self, bone: int) -> list[int]:
        """From the root down to the bone itself."""
        parent = self.parents[bone]
        return [bone] if parent == NO_BONE else [*self.lineage(parent), bone]

    def below(self, bone: int) -> list[int]:
        """The bone and all that it carries."""
        return [bone, *(each for child in self.children[bone] for each in self.below(child))]

    def chains(self, bone: int) -> list[list[int]]:
        """The way from a bone to each of its leaves."""
        rests = [rest for child in self.children[bone] for rest in self.chains(child)]
        return [[bone, *rest] for rest in rests or [[]]]

    def _parent_of(self, bone: int) -> int:
        """A control rig hangs a limb from a hidden copy of the bone that it seems to hang from."""
        bones = self.bones
        for above in bones.ancestors(bone):
            if above in self._wanted:
                return above
            twins = [each for each in self._twins(above) if bone not in bones.ancestors(each)]
            # A twist bone lies on its own parent, and is no copy of it.
            twins = [t for t in twins if not (bones.deforms[above] and above in bones.ancestors(t))]
            if twins and bone not in twins:
                return twins[0]
            if bones.deforms[above]:
                return above
        return NO_BONE

    def _twins(self, bone: int) -> list[int]:
        heads, directions = self.bones.heads, self.bones.directions
        alike = length(heads[self._wanted] - heads[bone]) < self._near
        alike &= directions[self._wanted] @ directions[bone] > PARALLEL
        return list(self._wanted[alike].tolist())

    def _list_children(self) -> None:
        self.children: dict[int, list[int]] = {bone: [] for bone in (NO_BONE, *self.parents)}
        for bone, parent in sorted(self.parents.items()):
            self.children[parent].append(bone)

    def _join_loose_ends(self) -> None:
        """A foot that was an IK target still hangs from the root after an export."""
        heads, roots = self.bones.heads, self.children[NO_BONE]
        tops = [*roots, *(each for root in roots for each in self.children[root])]
        loose = [top for top in tops if len(self.below(top)) < LOOSE_SHARE * len(self.parents)]
        apart = {each for top in loose for each in self.below(top)}
        leaves = np.array([b for b in self.parents if not self.children[b] and b not in apart])
        for top in loose if len(leaves) else ():
            gaps = heads[top] - heads[leaves]
            in_line = (unit(gaps) * self.bones.directions[leaves]).sum(axis=1) > IN_LINE
            above = heads[leaves] - heads[[self.parents[leaf] for leaf in leaves]]
            in_line &= length(gaps) < 2 * length(above)
            if in_line.any():
                self.parents[top] = int(leaves[in_line][length(gaps)[in_line].argmin()])
        self._list_children()
