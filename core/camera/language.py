"""Reads the words for one shot, such as `close-up on Mia over Tom's shoulder`."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token, UnexpectedInput

from ..world.messages import OffbookError
from .vocabulary import Fragment, Framing, Placement, Size, Term

MOST_LETTERS_IN_A_DIRECTION = 300
EXAMPLE = 'Write it like this: "close-up on Mia" or "medium shot, tracking, on Mia and Tom".'
KNOWN_WORDS = (
    "Its words are close-up, medium, full, wide, two-shot, over the shoulder, profile, "
    "point of view, establishing, insert, static, pan, track and follow."
)

_PHRASES: tuple[tuple[Term, str], ...] = (
    (Size.EXTREME_CLOSE_UP, "extreme close up|extreme closeup|big close up|ecu"),
    (Size.CLOSE_UP, "close up|closeup|close|cu"),
    (Size.MEDIUM_CLOSE_UP, "medium close up|medium closeup|medium close|mcu"),
    (Size.MEDIUM_SHOT, "medium|mid|ms"),
    (Size.FULL_SHOT, "full|medium long|medium wide"),
    (Size.LONG_SHOT, "long|wide"),
    (Size.EXTREME_LONG_SHOT, "extreme long|extreme wide|very long|very wide"),
    (Placement.FIXED, "fixed"),
    (Placement.APEX, "apex|two shot|2 shot"),
    (Placement.EXTERNAL, "external|over the shoulder|over shoulder|ots"),
    (Placement.INTERNAL, "internal|single"),
    (Placement.PARALLEL, "parallel|profile"),
    (Placement.POINT_OF_VIEW, "point of view|pov"),
    (Placement.ESTABLISHING, "establishing|establish|master"),
    (Placement.INSERT, "insert"),
    (Fragment.STATIC, "static|still|hold|holds"),
    (Fragment.GO_BY, "go by"),
    (Fragment.PAN, "pan|pans|panning"),
    (Fragment.TRACK, "track|tracks|tracking|dolly"),
    (Fragment.FOLLOW, "follow|follows|following"),
)
TERMS = {phrase: term for term, phrases in _PHRASES for phrase in phrases.split("|")}
_ANY_TERM = "|".join(each.replace(" ", r"[\s\-]+") for each in sorted(TERMS, key=len, reverse=True))
_HAS_A_TERM = re.compile(rf"\b({_ANY_TERM})\b", re.IGNORECASE)
_QUOTED = '"[^"]+"|“[^”]+”'
_GRAMMAR = rf"""
shot: (TERM | mention | _PAUSE)*
mention: LINK name OWNED? | name OWNED? | LINK TERM -> linked_term
name: WORD+ | QUOTED

TERM.4: /({_ANY_TERM})(?![\w'\u2019])/i
OWNED.4: /['\u2019]s?\s+(shoulder|point[\s\-]+of[\s\-]+view|pov|eyes|face)\b/i
LINK.3: /(on|of|at|to|in|with|and|over|past|from|through)\b/i | "&"
_PAUSE.3: /(shot|cut)\b/i | /[,;:!]|\.(?!\w)/
ARTICLE.3: /(the|an?)\b(?=\s+\w)/i
QUOTED: /{_QUOTED}/
WORD: /[\w#]([\w\-]|\.(?=\w))*/
%ignore ARTICLE
%ignore /\s+/
"""
_PLACED_BY = {
    "over": Placement.EXTERNAL,
    "past": Placement.EXTERNAL,
    "shoulder": Placement.EXTERNAL,
    "from": Placement.POINT_OF_VIEW,
    "through": Placement.POINT_OF_VIEW,
    "view": Placement.POINT_OF_VIEW,
    "pov": Placement.POINT_OF_VIEW,
}
_USUAL_SIZE = {
    Placement.ESTABLISHING: Size.LONG_SHOT,
    Placement.EXTERNAL: Size.MEDIUM_CLOSE_UP,
    Placement.INTERNAL: Size.CLOSE_UP,
    Placement.INSERT: Size.CLOSE_UP,
}


class Wording(NamedTuple):
    framing: Framing
    on: tuple[str, ...]
    """The subject, and then its company."""
    other: str | None


def parse_shot(words: str, names: Iterable[str] = ()) -> Wording:
    """A refusal says what is wrong in the words. The caller adds where they are.

    The scene's `names` are taken as names even when they are camera words too, as Dolly is.
    """
    if len(words) > MOST_LETTERS_IN_A_DIRECTION:
        raise OffbookError(
            f"A shot may take {MOST_LETTERS_IN_A_DIRECTION} letters at most. {EXAMPLE}"
        )
    try:
        parts: list[Any] = _parser().parse(_quoting(words, names)).children
    except UnexpectedInput:
        raise OffbookError(f'"{words.strip()}" does not describe a shot. {EXAMPLE}') from None
    if not parts:
        raise OffbookError(f"The shot is not described. {EXAMPLE}")
    terms: list[Term] = []
    on: list[str] = []
    other = None
    for part in parts:
        if isinstance(part, Token) or part.data == "linked_term":
            terms.append(TERMS[_spaced(part if isinstance(part, Token) else part.children[1])])
            continue
        name = next(each for each in part.children if not isinstance(each, Token))
        called = " ".join(name.children).strip('"“”')
        hints = [_spaced(each).split()[-1] for each in part.children if isinstance(each, Token)]
        placement = next((_PLACED_BY[hint] for hint in hints[::-1] if hint in _PLACED_BY), None)
        if placement is None:
            on.append(called)
        else:
            other = called
            terms.append(placement)
    return Wording(_framing(terms, len(on)), tuple(on), other)


def _quoting(words: str, names: Iterable[str]) -> str:
    """Capitals tell the two apart, except in the first word, which has one anyway."""
    doubtful = [
        name for name in names if name in words and name[:1].isupper() and _HAS_A_TERM.search(name)
    ]
    if not doubtful:
        return words
    any_name = "|".join(map(re.escape, sorted(doubtful, key=len, reverse=True)))

    def quoted(found: re.Match[str]) -> str:
        is_first_term = not found.start() and _spaced(found[0]) in TERMS and not found["owns"]
        return found[0] if is_first_term or not found["name"] else f'"{found[0]}"'

    pattern = rf"""{_QUOTED}|\b(?P<name>{any_name})(?![\w\-])(?=(?P<owns>['\u2019])?)"""
    return re.sub(pattern, quoted, words.strip())


def _framing(terms: list[Term], subjects: int) -> Framing:
    if any(isinstance(term, Placement) and term is not Placement.INSERT for term in terms):
        terms = [Size.CLOSE_UP if term is Placement.INSERT else term for term in terms]
    size, placement, fragment = (_only(terms, kind) for kind in (Size, Placement, Fragment))
    if placement is None:
        placement = Placement.APEX if subjects == 2 else Placement.FIXED
    if size is None:
        travels = fragment is not None and fragment != Fragment.STATIC
        size = _USUAL_SIZE.get(placement, Size.FULL_SHOT if travels else Size.MEDIUM_SHOT)
    return Framing(size, placement, fragment)


def _only(terms: list[Term], kind: type[Term]) -> Any:
    found = list(dict.fromkeys(term for term in terms if isinstance(term, kind)))
    if len(found) > 1:
        raise OffbookError(
            f'A shot cannot be both "{found[0].label}" and "{found[1].label}". Keep one of them.'
        )
    return found[0] if found else None


def _spaced(words: str) -> str:
    return " ".join(re.split(r"[\s\-]+", words.casefold()))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="shot", parser="lalr", lexer="basic")
