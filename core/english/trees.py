"""A sentence as a dependency tree, with Penn Treebank tags and ClearNLP's relations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from .encoding import encode
from .lemmas import verb_of
from .tokens import Piece, pieces_of
from .transitions import NOBODY, arcs_of
from .weights import weights

_PAST = {"VBD", "VBN"}


@dataclass(eq=False)
class Token:
    index: int
    text: str
    start: int
    end: int
    tag: str
    dep: str
    """Its relation to its head."""
    head: "Token | None" = field(default=None, repr=False)
    children: list["Token"] = field(default_factory=list, repr=False)

    @property
    def lemma(self) -> str:
        """A verb's dictionary form. Any other word is only put in lower case."""
        is_a_verb = self.tag.startswith("VB")
        return (is_a_verb and verb_of(self.text, self.tag in _PAST)) or self.text.lower()

    def dependents(self, *relations: str) -> list["Token"]:
        return [child for child in self.children if child.dep in relations]

    def subtree(self) -> Iterator["Token"]:
        """Itself, and then all that depends on it."""
        yield self
        for child in self.children:
            yield from child.subtree()


def parse(sentence: str) -> list[Token]:
    """The words of one sentence, in order."""
    return parse_pieces(pieces_of(sentence))


def parse_pieces(pieces: Sequence[Piece]) -> list[Token]:
    if not pieces:
        return []
    vectors = encode(pieces)
    best = (vectors @ weights("tag_weights").T + weights("tag_biases")).argmax(axis=1)
    tags, (heads, labels) = weights("tags")[best].tolist(), arcs_of(vectors)
    tokens = [
        Token(k, piece.text, piece.start, piece.end, tags[k], labels[k])
        for k, piece in enumerate(pieces)
    ]
    for token, head in zip(tokens, heads, strict=True):
        if head != NOBODY:
            token.head = tokens[head]
            tokens[head].children.append(token)
    return tokens
