"""Who comes in, who goes out and who is there, as a direction tells it."""

import re
from collections.abc import Callable, Iterator
from enum import Enum
from itertools import dropwhile
from typing import NamedTuple

from ..english import Token
from .mentions import Mention, Role
from .parsing import Sentence, first_of, is_an_object
from .words import EVERYONE, GROUPS, VOICE

_GOES = (
    r"(?:go(?:es|ing|ne)?|walk|run|runn|rush|hurr(?:y|ie)|dash|storm|sweep|slip|slipp|step|stepp"
    r"|stride|march|burst|bustle|stroll|wander|stagger|stumble|creep|steal|sneak|flounce|limp"
    r"|pass|saunter|stalk|shuffle|barge|tiptoe|head|bolt"
    r"|start|file|troop)(?:e?s|ing|ed)?(?: \w+ly)?"
)
_ELSEWHERE = r"(?:\w+[ -]){0,3}(?:\w*room|house|hall|kitchen|garden|study|office|street|library)\b"
_COMING = re.compile(
    rf"(?:re-?)?enter(?:s|ing|ed)?\b|com(?:es?|ing)(?: \w+(?:ly|ing))?(?: back)?"
    rf" (?:in|into|on|through|from|out (?:of|from)|down ?stairs)\b|comes? back\b(?! to)"
    rf"|(?!go){_GOES} (?:back )?(?:in(?![ ](?:front|a|the|his|her|circles)\b)|into the room)\b"
    rf"|(?:re-?)?appear(?:s|ing)?\b(?! to)|arriv(?:es?|ing)\b(?! at)"
    rf"|return(?:s|ing)?\b(?! (?:to|the|it|h))"
    rf"|(?:shown|ushered) in\b",
    re.I,
)
_GOING = re.compile(
    rf"ex(?:it(?:s|ing)?|eunt)\b|{_GOES} (?:out(?:side)?|off|away|upstairs|in(?:to)? {_ELSEWHERE})"
    rf"(?!\w| from)|leav(?:es?|ing)(?: the (?:room|stage|house)|(?= ?(?:[.,;]|$|with|by|\w+ly)))"
    rf"|(?:retires?|withdraws?|departs?|disappears?)\b(?! (?:to|h|up|behind|the))"
    rf"|follows? (?:the )?(?:\w+ ){{1,3}}(?:out|off|into {_ELSEWHERE})\b",
    re.I,
)
_WITH = re.compile(r"(?:followed|accompanied|preceded|attended) by|with|show(?:s|ing) in", re.I)
_UNSEEN = re.compile(r" (?:is|are|can be) (?:\w+ly )?heard\b| \w+s (?:from|outside|off)\b", re.I)
_BEFORE_OBJECTS = {"to", "at", "of", "towards", "toward", "on"}
_NOT_YET = {"to", "heard", "hear", "not", "without", "before"}
_SEXES = {"he": {"man", "boy"}, "she": {"woman", "girl"}}


class Move(Enum):
    IS_THERE = 0
    ENTERS = 1
    EXITS = 2
    IS_REFERRED_TO = 3
    """As one who is looked at or spoken to, and so may be there."""


_MOVES = {Move.ENTERS, Move.EXITS}


class Movement(NamedTuple):
    role: Role
    move: Move


class Follower:
    """Follows the subjects of one scene's directions."""

    def __init__(self, company: list[Role], is_on: Callable[[Role], bool]) -> None:
        self._company, self._is_on = company, is_on
        self._subjects: list[Role] = []
        self._recent: list[Role] = []

    def recall(self, roles: list[Role]) -> None:
        self._recent += [role for role in roles if role.noun != VOICE]

    def spoke(self, speakers: list[Role]) -> None:
        self._subjects = speakers
        self._recent += speakers

    def movements(
        self, text: str, sentences: list[Sentence], mentions: list[Mention]
    ) -> Iterator[Movement]:
        at = {mention.end: mention.role for mention in mentions}
        last = Move.IS_THERE
        for sentence in sentences:
            moves = list(self._in_sentence(text, sentence, at, last))
            entered = {each.role for each in moves if each.move == Move.ENTERS}
            # One who is named and then comes in was not there when named.
            yield from (each for each in moves if each.role not in entered or each.move in _MOVES)
            last = next((each.move for each in reversed(moves) if each.move in _MOVES), last)

    def _in_sentence(
        self, text: str, sentence: Sentence, at: dict[int, Role], last: Move
    ) -> Iterator[Movement]:
        drawn_in: Move | None = None  # what whoever is named next does
        has_subject, has_moved, before = False, False, ""
        staying = _excepted(sentence, at)
        for token, following in zip(sentence, [*sentence[1:], sentence[-1]], strict=True):
            roles = [role for role in self._referents(token, at) if role not in staying]
            move, is_named = _move_at(text, token), token.end in at and following.tag != "POS"
            is_followed = following.tag == "VBZ" or _move_at(text, following) is not None
            is_subject = (is_followed and before not in _BEFORE_OBJECTS) or not is_an_object(token)
            if roles and drawn_in and following.tag != "POS" and before not in _BEFORE_OBJECTS:
                yield from (Movement(role, drawn_in) for role in roles)
                self._subjects = [*self._subjects, *roles] if has_subject else roles
                has_subject = True
            elif roles and is_subject and following.tag != "POS":
                is_joined = has_subject and before in {"and", ","} and first_of(token) is not token
                self._subjects = [*self._subjects, *roles] if is_joined else roles
                has_subject = True
                is_now = following.tag != "VBD" and not _UNSEEN.match(text, token.end)
                if (is_named or token.lemma in _SEXES) and is_now:
                    yield Movement(roles[0], Move.IS_THERE)
            elif roles and is_named and before not in {"of", "about"}:
                yield Movement(roles[0], Move.IS_REFERRED_TO)
            elif token.lemma == "who" and self._recent:
                self._subjects = self._recent[-1:]
            elif move and not has_subject and _is_announcement(token, sentence, at):
                drawn_in, last, has_moved = move, move, True
            elif move and before not in _NOT_YET and not _has_other_subject(token, at):
                movers = (role for role in self._subjects if role not in staying)
                yield from (Movement(role, move) for role in movers)
                last, has_moved = move, True
                drawn_in = move if token.lemma.startswith("follow") else None
            elif last in _MOVES and _WITH.match(text, token.start):
                drawn_in = last if token.lemma != "with" or has_moved else None
            elif token.text == ";" or (token.tag == "VBZ" and has_subject):
                drawn_in, has_moved = None, False
            self._recent += roles if is_named else []
            before = token.lemma if token.tag != "DT" else before

    def _referents(self, token: Token, at: dict[int, Role]) -> list[Role]:
        word = token.text.lower()
        if token.end in at:
            return [at[token.end]]
        if word in _SEXES:
            known = (*self._subjects[-1:], *reversed(self._recent))
            return [role for role in known if role.noun in {*_SEXES[word], "person"}][:1]
        if word in GROUPS:
            return [role for role in self._company if role.noun == GROUPS[word]]
        if (
            word == "they"
            and token.head
            and any(each.lemma == "all" for each in token.head.children + token.children)
        ):
            return list(filter(self._is_on, self._company))
        if word == "they" and len(self._subjects) > 1:
            return self._subjects
        if word == "they":
            return list(dict.fromkeys(filter(self._is_on, reversed(self._recent))))[:2]
        return list(filter(self._is_on, self._company)) if _is_everyone(token) else []


def _excepted(sentence: Sentence, at: dict[int, Role]) -> set[Role]:
    """`All go out but Tom.`"""
    if not any(map(_is_everyone, sentence)) and sentence[0].lemma != "they":
        return set()
    rest = dropwhile(lambda token: token.lemma not in {"except", "but"}, sentence)
    return {
        at[token.end] for token in rest if token.end in at and not token.dep.startswith("nsubj")
    }


def _is_everyone(token: Token) -> bool:
    return token.lemma in EVERYONE - {"together", "both"} and token.dep not in {
        "det",
        "predet",
        "pobj",
    }


def _move_at(text: str, token: Token) -> Move | None:
    if token.dependents("det"):
        return None
    if _COMING.match(text, token.start):
        return Move.ENTERS
    return Move.EXITS if _GOING.match(text, token.start) else None


def _is_announcement(token: Token, sentence: Sentence, at: dict[int, Role]) -> bool:
    """`Enter Tom` puts its subject last."""
    if token.text.lower() not in {"enter", "re", "reenter", "exit", "exeunt"}:
        return False
    later = (each for each in sentence if each.index > token.index)
    return any(each.end in at or each.lemma in GROUPS or each.lemma in EVERYONE for each in later)


def _has_other_subject(verb: Token, at: dict[int, Role]) -> bool:
    """`The light comes in`, `Her hand goes out`."""
    subjects = verb.dependents("nsubj")
    return any(
        each.tag.startswith("NN")
        and each.end not in at
        and each.lemma not in GROUPS
        and not any(part.end in at for part in each.dependents("conj", "appos", "compound"))
        for each in subjects
    )
