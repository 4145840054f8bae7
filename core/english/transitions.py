"""Greedy non-monotonic arc-eager dependency parsing (Honnibal and Johnson, 2015)."""

from functools import cache

import numpy as np

from ..world.arrays import Floats, Mask
from .weights import weights

NOBODY = -1
SHIFT, REDUCE, LEFT_ARC, RIGHT_ARC = "SDLR"


class Configuration:
    """One sentence, part way through."""

    def __init__(self, length: int) -> None:
        self.stack: list[int] = []
        self.buffer = list(range(length))[::-1]
        """The next word is the last."""
        self.heads, self.labels = [NOBODY] * length, ["ROOT"] * length
        self._left: list[list[int]] = [[] for _ in range(length + 1)]
        self._right: list[list[int]] = [[] for _ in range(length + 1)]
        """Each word's dependents in the order attached. The last list is NOBODY's."""
        self._put_back: set[int] = set()

    def context(self) -> list[int]:
        """The words that the model looks at."""
        ahead = [*self.buffer[:-3:-1], NOBODY, NOBODY][:2]
        behind = [*self.stack[:-4:-1], NOBODY, NOBODY, NOBODY][:3]
        dependents = self._left[ahead[0]], self._left[behind[0]], self._right[behind[0]]
        return [*ahead, *behind, *(own[-1] if own else NOBODY for own in dependents)]

    def allowed(self) -> str:
        if not self.stack:
            return SHIFT
        if not self.buffer:
            return REDUCE
        may_shift = len(self.buffer) > 1 and self.buffer[-1] not in self._put_back
        return LEFT_ARC + RIGHT_ARC + SHIFT * may_shift + REDUCE * (len(self.stack) > 1)

    def apply(self, move: str) -> None:
        kind, _, label = move.partition("-")
        if kind == REDUCE:
            word = self.stack.pop()
            if self.heads[word] == NOBODY and self.stack:
                self._put_back.add(word)
                self.buffer.append(word)
        elif kind == LEFT_ARC:
            self._attach(self.stack.pop(), self.buffer[-1], label)
            self._put_back.discard(self.buffer[-1])
        else:
            if kind == RIGHT_ARC:
                self._attach(self.buffer[-1], self.stack[-1], label)
            self.stack.append(self.buffer.pop())

    def _attach(self, word: int, head: int, label: str) -> None:
        if (before := self.heads[word]) != NOBODY:
            self._dependents(before, word).remove(word)
        self._dependents(head, word).append(word)
        self.heads[word], self.labels[word] = head, label

    def _dependents(self, head: int, word: int) -> list[int]:
        return (self._left if word < head else self._right)[head]


def arcs_of(vectors: Floats) -> tuple[list[int], list[str]]:
    """Each word's head, and its relation to that."""
    hidden, moves = weights("hidden"), weights("moves").tolist()
    narrowed = vectors @ weights("narrowing").T + weights("narrowing_biases")
    by_role = (narrowed @ hidden.reshape(-1, hidden.shape[-1]).T).reshape(-1, *hidden.shape[:-1])
    by_role = np.concatenate([by_role, weights("hidden_padding")])
    state, roles = Configuration(len(vectors)), np.arange(len(hidden))
    while state.stack or state.buffer:
        summed = by_role[state.context(), roles].sum(axis=0) + weights("hidden_biases")
        scores = weights("scoring") @ summed.max(axis=1) + weights("scoring_biases")
        state.apply(moves[np.where(_among(state.allowed()), scores, -np.inf).argmax()])
    return _lowered(state.heads, state.labels)


@cache
def _among(kinds: str) -> Mask:
    return np.array([move[0] in kinds for move in weights("moves").tolist()])


def _lowered(heads: list[int], labels: list[str]) -> tuple[list[int], list[str]]:
    """Undoes pseudo-projective lifting (Nivre and Nilsson, 2005): `a||b` is an `a` of a `b`."""
    for word, label in enumerate(labels):
        labels[word], _, wanted = label.partition("||")
        queue = [heads[word]] if wanted else []
        for above in queue:
            below = [k for k, head in enumerate(heads) if head == above and k != word]
            if found := [k for k in below if labels[k] == wanted]:
                heads[word] = found[0]
                break
            queue += below
    return heads, labels
