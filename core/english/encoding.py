"""A vector for each word in its context: hash embeddings, then maxout convolutions (spaCy)."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from ..world.arrays import Floats
from .hashing import key_of, quarters_of
from .tokens import Piece
from .weights import weights

WORDS_REMEMBERED = 20_000
EPSILON = 1e-8  # of layer normalization
SUFFIX = 3  # letters
_LONG_RUN = re.compile(r"(.)\1{4,}")
_CONTRACTIONS = {"n't": "not", "'ll": "will", "'re": "are", "'ve": "have", "'m": "am", "ca": "can"}


def encode(pieces: Sequence[Piece]) -> Floats:
    keys = np.array([(*_features(each.text), each.is_spaced, 0) for each in pieces], np.uint64)
    sizes = weights("embedding_rows")
    hashes = quarters_of(keys, weights("embedding_seeds").astype(np.uint64)).astype(np.int64)
    rows = hashes % sizes[:, None] + (np.cumsum(sizes) - sizes)[:, None]
    embedded = weights("embeddings")[rows].sum(axis=2).reshape(len(pieces), -1)
    windows = weights("windows")
    margin = len(windows)
    vectors = np.pad(_layer(embedded, weights("mixing"), 0), ((margin, margin), (0, 0)))
    for depth, window in enumerate(windows, start=1):
        padded = np.pad(vectors, ((1, 1), (0, 0)))
        vectors = vectors + _layer(np.hstack([padded[:-2], vectors, padded[2:]]), window, depth)
    return vectors[margin:-margin]


def _layer(inputs: Floats, matrix: Floats, depth: int) -> Floats:
    """Maxout, and layer normalization."""
    outputs = inputs @ matrix.reshape(-1, matrix.shape[-1]).T
    outputs = (outputs.reshape(len(inputs), *matrix.shape[:2]) + weights("biases")[depth]).max(2)
    outputs -= outputs.mean(axis=1, keepdims=True)
    outputs /= np.sqrt(outputs.var(axis=1, keepdims=True) + EPSILON)
    return np.asarray(outputs * weights("gains")[depth] + weights("offsets")[depth])


@lru_cache(WORDS_REMEMBERED)
def _features(word: str) -> tuple[int, int, int, int]:
    """The keys of its normal form, its first letter, its last letters and its shape."""
    spelt_out = _CONTRACTIONS.get(word.lower().replace("\u2019", "'"))
    norm = _key(spelt_out) if spelt_out else _norms().get(_key(word), _key(word.lower()))
    shape = _LONG_RUN.sub(r"\1\1\1\1", "".join(map(_shape_of, word)))
    return norm, _key(word[0]), _key(word[-SUFFIX:]), _key(shape)


def _shape_of(character: str) -> str:
    if character.isalpha():
        return "X" if character.isupper() else "x"
    return "d" if character.isdigit() else character


def _key(text: str) -> int:
    return _symbols().get(text) or key_of(text)


@cache
def _symbols() -> dict[str, int]:
    """Words that spaCy numbers, and does not hash."""
    return dict(zip(weights("symbols").tolist(), weights("symbol_numbers").tolist(), strict=True))


@cache
def _norms() -> dict[int, int]:
    return dict(weights("norms").tolist())
