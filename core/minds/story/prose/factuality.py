"""Whether what a clause tells of does happen, then and there."""

import re
from collections.abc import Sequence
from enum import Enum, auto

from ....english import Token
from .segments import (
    ATTEMPTS,
    BEFORE_A_GERUND,
    HELPERS,
    PARTICIPLES,
    SUBJECTS,
    SUPPOSING,
    Segment,
)

TRAVEL = {"go", "come", "run", "cross", "return", "move", "walk", "step", "rush", "hurry", "enter"}
_BEFORE_A_PURPOSE = {*TRAVEL, "turn", "rise", "stand", "sit", "stop", "pause"}
_BEFORE_A_PURPOSE |= {"stoop", "bend", "lean", "kneel"}
_NOT_QUITE = {"almost", "nearly", "hardly", "scarcely", "practically", "vainly", "virtually"}
_LEAVING = {"go", "leave", "exit"}
_BROKEN_OFF = {*_LEAVING, "rise", "sit", "follow"}
"""`Starts to go` is seldom followed by going."""
_ACTED_PASSIVES = {"seated", "followed", "accompanied", "preceded"}
_ON_THE_BRINK = re.compile(r"(?:(?:point|verge) of|(?:motion|move|movement) as (?:if|though) to)$")
_SUPPOSITION = re.compile(
    r"\b(?:as if|as though|as one|unable|in order|so as|ready|enough)\b[^,]*$"
)


class Factuality(Enum):
    HAPPENS = auto()
    ATTEMPTED = auto()
    """It is tried, or nearly done."""
    UNDERGONE = auto()
    """It is in the passive."""
    DESCRIBES = auto()
    """It is denied, supposed, long past, or said only to tell which thing is meant."""


def factualities(segments: Sequence[Segment], tokens: Sequence[Token]) -> list[Factuality]:
    found: dict[Token, tuple[Segment, Factuality]] = {}
    for each in segments:
        above = found.get(each.verb.head) if each.verb.head else None
        if each.before and each.before.only_introduces:
            factuality = _once_introduced(each, *found[each.before.verb])
        elif _ON_THE_BRINK.search(_words_before(each, tokens)):
            factuality = Factuality.ATTEMPTED
        elif each.is_continuative:
            factuality = Factuality.HAPPENS
        elif _is_unreal(each, tokens) or (above and _is_within(each, *above)):
            factuality = Factuality.DESCRIBES
        else:
            factuality = _by_its_form(
                each, is_perfect=bool(above and _shares_a_tense(each, *above))
            )
        found[each.verb] = each, factuality
    return [factuality for _, factuality in found.values()]


def _words_before(segment: Segment, tokens: Sequence[Token]) -> str:
    return " ".join(each.text.lower() for each in tokens[: segment.verb.index])


def _once_introduced(inner: Segment, outer: Segment, factuality: Factuality) -> Factuality:
    if factuality != Factuality.HAPPENS:
        return factuality
    if inner.verb.tag == "VBN" and inner.verb.text not in _ACTED_PASSIVES:
        return Factuality.UNDERGONE
    if inner.marks & {"not", "if"}:
        return Factuality.DESCRIBES
    is_bare = not inner.verb.dependents("prep", "dobj", "prt", "advmod")
    is_broken_off = outer.lemma == "start" and inner.lemma in _BROKEN_OFF and is_bare
    is_checked = inner.after is not None and bool(inner.after.marks & {"but", "then"})
    is_broken_off |= outer.lemma == "start" and inner.lemma in {*TRAVEL, "follow"} and is_checked
    is_tried = outer.lemma in ATTEMPTS or "about" in inner.marks or is_broken_off
    return Factuality.ATTEMPTED if is_tried else Factuality.HAPPENS


def _is_unreal(segment: Segment, tokens: Sequence[Token]) -> bool:
    verb, marks = segment.verb, segment.marks
    if any(each.tag == "MD" or each.text == "had" for each in verb.dependents(*HELPERS)):
        return True
    if marks & SUPPOSING or [each.text for each in segment.tail[:1]] == ["no"]:
        return True
    governor = [each.text.lower() for each in segment.lead if each.end and each.tag != "RB"][-1:]
    if segment.is_ing and not BEFORE_A_GERUND.isdisjoint(governor):
        return True
    # From `as if` to the next comma, nothing happens, unless the subject carries on.
    is_resumed = segment.is_sure and not segment.is_ing and "and" in marks
    if _SUPPOSITION.search(_words_before(segment, tokens)):
        return not is_resumed
    if "to" in marks:
        is_led = segment.before is not None and segment.before.lemma in _BEFORE_A_PURPOSE
        return not is_led or segment.subject is not None
    return "who" not in marks and _picks_out_a_noun(segment)


def _picks_out_a_noun(segment: Segment) -> bool:
    """`The man holding the cup` does, but not `Tom, holding the cup`."""
    verb = segment.verb
    if segment.is_sure or verb.dep not in {"relcl", "acl"} or verb.head is None:
        return False
    is_set_off = "," in segment.marks or verb.text in _ACTED_PASSIVES or segment.before is None
    return not (verb.tag in PARTICIPLES and (is_set_off or verb.head.dep in SUBJECTS))


def _is_within(segment: Segment, above: Segment, factuality: Factuality) -> bool:
    """A clause that does not happen, or one of knowing or saying."""
    relation, marks = segment.verb.dep, segment.marks
    if segment.is_sure and not segment.is_ing:
        return False
    if relation == "ccomp":
        return "," not in marks
    stands_alone = segment.subject is not None or "but" in marks
    is_dependent = relation in {"xcomp", "pcomp"} or (relation == "conj" and not stands_alone)
    return is_dependent and factuality in {Factuality.UNDERGONE, Factuality.DESCRIBES}


def _shares_a_tense(segment: Segment, above: Segment, factuality: Factuality) -> bool:
    """The second of `has risen and gone`."""
    is_past = above.verb.tag in {"VBD", "VBN"} and above.lemma != "be"
    return segment.verb.dep == "conj" and is_past and factuality == Factuality.HAPPENS


def _by_its_form(segment: Segment, is_perfect: bool) -> Factuality:
    verb, marks = segment.verb, segment.marks
    has_be = bool(verb.dependents("auxpass"))
    helpers = {each.text.lower() for each in verb.dependents(*HELPERS)}
    is_perfect |= bool(helpers & {"has", "have", "having"}) and not has_be
    is_passive = verb.tag == "VBN" or (verb.tag == "VBD" and segment.subject is None)
    is_passive &= not (segment.is_sure or is_perfect or verb.text == segment.lemma)  # `put`
    is_passive |= has_be and not segment.is_ing
    is_over = is_perfect and bool(marks & {"who", "after", "before", "when", "once"})
    is_over |= "who" in marks and verb.tag == "VBD"
    if is_over or (is_passive and "before" in marks):
        return Factuality.DESCRIBES
    if is_passive and verb.text.lower() not in _ACTED_PASSIVES:
        return Factuality.UNDERGONE
    is_checked = segment.is_ing and "is" in helpers and segment.lemma in _BROKEN_OFF
    is_checked &= (
        segment.after is not None and "but" in segment.after.marks
    )  # `is going, but stops`
    only_turns = not segment.tail or (segment.before is not None and segment.before.lemma == "turn")
    is_checked |= "to" in marks and segment.lemma in _LEAVING and only_turns  # `turns to go`
    return Factuality.ATTEMPTED if is_checked or marks & _NOT_QUITE else Factuality.HAPPENS
