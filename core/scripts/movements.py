"""Who comes in, who goes out and who is there, as a direction tells it."""

import re
from collections.abc import Callable, Iterator
from enum import Enum
from itertools import dropwhile
from typing import NamedTuple

from ..english import Token
from ..vocabulary.pronouns import guess_pronoun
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
    rf"|(?:shown|ushered|brings?|carr(?:y|ies)|wheels?) in\b|(?:runs?|rush(?:es)?) on(?=[.,;]|$)",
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
_JOINING = re.compile(r"(?:re-?)?join(?:s|ing)? (?!in\b|hands)", re.I)
_PERSONS = {"he", "she"}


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


class SubjectTracker:
    """Follows the subjects of one scene's directions."""

    def __init__(self, company: list[Role], is_on: Callable[[Role], bool]) -> None:
        self._company, self._is_on = company, is_on
        self.subjects: list[Role] = []
        self.recent: list[Role] = []

    def recall(self, roles: list[Role]) -> None:
        self.recent += [role for role in roles if role.noun != VOICE]

    def spoke(self, speakers: list[Role]) -> None:
        self.subjects = speakers
        self.recent += speakers

    def movements(
        self, text: str, sentences: list[Sentence], mentions: list[Mention]
    ) -> Iterator[Movement]:
        at = {mention.end: mention.role for mention in mentions}
        last = None
        for sentence in sentences:
            scan = _Scan(self, text, sentence, at, last)
            entered = {each.role for each in scan.found if each.move == Move.ENTERS}
            # One who is named and then comes in was not there when named.
            yield from (m for m in scan.found if m.role not in entered or m.move in _MOVES)
            last = scan.last

    @property
    def are_subjects_off(self) -> bool:
        return not any(map(self._is_on, self.subjects))

    def meant_by(self, token: Token) -> list[Role]:
        """A pronoun, or a word such as `women`."""
        word, on = token.text.lower(), list(filter(self._is_on, self._company))
        if word in _PERSONS:
            known = (*self.subjects[-1:], *reversed(self.recent))
            return [k for k in known if k.noun == "person" or guess_pronoun(k.noun) == word][:1]
        if word in GROUPS:
            return [role for role in self._company if role.noun == GROUPS[word]]
        if word != "they":
            return on if _is_everyone(token) else []
        beside = token.children + (token.head.children if token.head else [])
        if any(each.lemma == "all" for each in beside):
            return on
        last_two = list(dict.fromkeys(filter(self._is_on, reversed(self.recent))))[:2]
        return self.subjects if len(self.subjects) > 1 else last_two


class _Scan:
    """Reads a sentence from left to right, since the parser often loses its way in a direction."""

    def __init__(
        self,
        tracker: SubjectTracker,
        text: str,
        sentence: Sentence,
        at: dict[int, Role],
        last: Move | None,
    ) -> None:
        self._tracker, self._text, self._sentence, self._at = tracker, text, sentence, at
        self.found: list[Movement] = []
        self.last = last
        """The last entrance or exit, which `followed by` goes on with."""
        self._drawing_in: Move | None = None
        """What whoever is named next does."""
        self._has_subject = self._has_moved = False
        self._staying, self._before = _excepted(sentence, at), ""
        for token, following in zip(sentence, [*sentence[1:], sentence[-1]], strict=True):
            meant = [at[token.end]] if token.end in at else tracker.meant_by(token)
            if roles := [role for role in meant if role not in self._staying]:
                self._people(roles, token, following)
            else:
                self._word(token)
            self._before = self._before if token.tag == "DT" else token.lemma

    def _people(self, roles: list[Role], token: Token, following: Token) -> None:
        if following.tag == "POS":
            return
        is_named, is_free = token.end in self._at, self._before not in _BEFORE_OBJECTS
        has_a_verb = following.tag == "VBZ" or _move_at(self._text, following) is not None
        if self._drawing_in and is_free:
            self.found += [Movement(role, self._drawing_in) for role in roles]
            self._take_as_subjects(roles, are_more=True)
        elif (has_a_verb and is_free) or not is_an_object(token):
            are_more = self._before in {"and", ","} and first_of(token) is not token
            self._take_as_subjects(roles, are_more)
            is_now = following.tag != "VBD" and not _UNSEEN.match(self._text, token.end)
            if is_now and (is_named or token.lemma in _PERSONS):
                self.found.append(Movement(roles[0], Move.IS_THERE))
        elif is_named and self._before not in {"of", "about"}:
            self.found.append(Movement(roles[0], Move.IS_REFERRED_TO))
        self._tracker.recent += roles if is_named else []

    def _take_as_subjects(self, roles: list[Role], are_more: bool) -> None:
        earlier = self._tracker.subjects if are_more and self._has_subject else []
        self._tracker.subjects, self._has_subject = [*earlier, *roles], True

    def _word(self, token: Token) -> None:
        tracker, move = self._tracker, _move_at(self._text, token)
        if _JOINING.match(self._text, token.start) and tracker.are_subjects_off:
            move = Move.ENTERS
        if token.lemma == "who" and tracker.recent:
            tracker.subjects = tracker.recent[-1:]
        elif move and not self._has_subject and _is_announcement(token, self._sentence, self._at):
            self._drawing_in, self.last, self._has_moved = move, move, True
        elif move and self._before not in _NOT_YET and not _has_other_subject(token, self._at):
            movers = (role for role in tracker.subjects if role not in self._staying)
            self.found += [Movement(role, move) for role in movers]
            self.last, self._has_moved = move, True
            self._drawing_in = move if token.lemma.startswith("follow") else None
        elif self.last and _WITH.match(self._text, token.start):
            self._drawing_in = self.last if token.lemma != "with" or self._has_moved else None
        elif token.text == ";" or (token.tag == "VBZ" and self._has_subject):
            self._drawing_in, self._has_moved = None, False


def _excepted(sentence: Sentence, at: dict[int, Role]) -> set[Role]:
    """`All go out but Tom.`"""
    if not any(map(_is_everyone, sentence)) and sentence[0].lemma != "they":
        return set()
    rest = dropwhile(lambda token: token.lemma not in {"except", "but"}, sentence)
    return {
        at[token.end] for token in rest if token.end in at and not token.dep.startswith("nsubj")
    }


def _is_everyone(token: Token) -> bool:
    stands_alone = token.dep not in {"det", "predet", "pobj"}
    return stands_alone and token.lemma in EVERYONE - {"together", "both"}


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
