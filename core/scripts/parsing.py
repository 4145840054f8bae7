"""Parses a direction, with each name as one word and its capitals as prose would have them."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from ..english import Piece, Token, parse_pieces, pieces_of, verb_of
from ..vocabulary.nouns import squashed
from ..vocabulary.pronouns import guess_pronoun
from .mentions import Mention
from .names import titled
from .words import CALLINGS, DOING, NO_PROPS, NOUNS, SOMEBODY, TITLES

LONGEST_SENTENCE = 120  # pieces
SOMEONE = "John"
"""The parser knows this for a name, and might not know `Will` or `Lane`."""
_IN_PASSING = re.compile(r"(?<=\w )\([^()]{0,40}\)")
_DETERMINERS = {"a", "an", "the", "his", "her", "their", "its", "some", "this", "that"}
_OBJECTS = {"dobj", "pobj", "dative", "poss", "compound", "attr", "oprd"}

Sentence = list[Token]


def sentences_in(text: str, mentions: list[Mention]) -> list[Sentence]:
    sentences: list[list[Piece]] = [[]]
    bare = _IN_PASSING.sub(lambda found: " " * len(found[0]), text)
    for piece in _recased(_with_names(pieces_of(bare), mentions)):
        sentences[-1].append(piece)
        is_a_stop = piece.text in {".", "!", "?"} and piece.is_spaced
        if is_a_stop or len(sentences[-1]) >= LONGEST_SENTENCE:
            sentences.append([])
    return [_parsed(pieces) for pieces in sentences if pieces]


def first_of(token: Token) -> Token:
    """Of those joined by `and`, or set side by side, which has their relation to the rest."""
    while token.dep in {"conj", "appos"} and token.head and not token.head.tag.startswith("VB"):
        token = token.head
    return token


def is_an_object(token: Token) -> bool:
    return first_of(token).dep in _OBJECTS


def _parsed(pieces: list[Piece]) -> Sentence:
    """`Opens box` and `John enters` are taken for two nouns, unless `he` is their subject."""
    subjects = {
        piece.start: piece for piece, after in pairwise(pieces) if _is_a_subject(piece, after)
    }
    told: list[Piece] = []
    for piece in pieces:
        if piece.start in subjects and told and told[-1].text.lower() == "the":
            told.pop()
        told.append(piece._replace(text="he") if piece.start in subjects else piece)
    is_bare = _lacks_a_subject(told)
    if is_bare:
        told[:1] = [Piece("He", -1, -1), told[0]._replace(text=told[0].text.lower())]
    tokens = parse_pieces(told)[is_bare:]
    for token in (each for each in tokens if each.start in subjects):
        token.text, token.tag = subjects[token.start].text, "NNP"
    return tokens


def _is_inflected(word: str) -> bool:
    return word.endswith("s") and verb_of(word) not in {"", word.lower(), "be"}


def _is_a_subject(piece: Piece, after: Piece) -> bool:
    is_a_name = piece.text == SOMEONE or (piece.text.istitle() and bool(guess_pronoun(piece.text)))
    is_a_name = is_a_name and piece.text.lower() not in SOMEBODY | CALLINGS
    return is_a_name and after.text.islower() and _is_inflected(after.text)


def _lacks_a_subject(pieces: list[Piece]) -> bool:
    first, *rest = (piece.text.lower() for piece in pieces[:3])
    if first.endswith("ly") and rest:
        first, *rest = rest
    is_a_noun = NOUNS.known(first) and verb_of(first) not in DOING
    return _is_inflected(first) and not is_a_noun and rest[:1] not in (["are"], ["of"], ["have"])


def _with_names(pieces: list[Piece], mentions: list[Mention]) -> list[Piece]:
    merged: list[Piece] = []
    for piece in pieces:
        mention = next((each for each in mentions if each.start <= piece.start < each.end), None)
        if mention and merged and merged[-1].start >= mention.start:
            merged[-1] = merged[-1]._replace(end=piece.end, is_spaced=piece.is_spaced)
        else:
            merged.append(piece._replace(text=SOMEONE) if mention else piece)
    return merged


def _recased(pieces: list[Piece]) -> Iterator[Piece]:
    """Screenplays put sounds and props in capitals, as well as people."""
    before = ""
    for is_shouted, group in groupby(pieces, key=lambda piece: _is_shouted(piece.text)):
        run = list(group)
        words = [squashed(piece.text) for piece in run]
        length = _length_of_name(words, before) if is_shouted else 0
        for place, piece in enumerate(run):
            text = titled(piece.text) if place < length else piece.text.lower()
            yield piece._replace(text=text) if is_shouted else piece
        before = words[-1]


def _is_shouted(word: str) -> bool:
    return word.isupper() and len(word) > 1


def _length_of_name(words: list[str], before: str) -> int:
    """How many of some words in capitals may be somebody's name."""
    people = [k for k, word in enumerate(words) if word in SOMEBODY or word in CALLINGS]
    if people and words[0] not in TITLES:
        return people[-1] + 1
    if words[0] in TITLES:
        return len(words)
    first = words[0]
    is_common = verb_of(first) or NOUNS.known(first) or first in NO_PROPS or first in _DETERMINERS
    if (is_common or before in _DETERMINERS) and not guess_pronoun(first):
        return 0
    verbs = (
        k for k, word in enumerate(words) if k and word.endswith(("s", "ing")) and verb_of(word)
    )
    return next(verbs, len(words))
