"""Cuts a parsed sentence into clauses: a verb each, with the words before it and after it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ....english import Token, verb_of
from .masking import Masked

SUBJECTS, HELPERS = ("nsubj", "nsubjpass", "expl"), ("aux", "auxpass")
PARTICIPLES = {"VBG", "VBN"}
DENIALS = {"not", "never", "n't", "neither", "nor"}
SUPPOSING = {*DENIALS, "if", "though", "unless", "whether", "because", "since", "that", "lest"}
SUPPOSING |= {"which", "where", "whom", "whose", "what", "how", "why"}
BEFORE_A_GERUND = {"like", "of", "for", "from", "at", "about", "without", "than"}
AT_ONCE = {"as", "while", "whilst"}
ATTEMPTS = {"try", "attempt", "offer", "endeavour", "endeavor", "struggle", "prepare", "make"}
_PHASES = {"begin", "start", "continue", "keep", "resume", "proceed", "commence", "finish"}
_LIGHT_VERBS = {*_PHASES, *ATTEMPTS, "manage", "remain", "hasten", "hurry", "decide", "be"}
_LIGHT_VERBS |= {"discover", "see"}
_IN_TIME = {*AT_ONCE, "after", "before", "when"}
_LINKS = {",", "and", "but", "then"}
_OPENERS = {*_IN_TIME, *_LINKS, *SUPPOSING, *BEFORE_A_GERUND}
_OPENERS |= {"until", "till", "or", "who", "to", "so", "upon", "half"}
_NOT_CLAUSES = {*HELPERS, "amod", "compound", "nmod"}
_NO_VERBS = {"round", "near", "back", "down", "up", "forward", "upstage", "nearer", "till"}
_CONTRACTED = {"'s": "be", "'re": "be", "'m": "be", "'ve": "have", "'d": "have"}
_NEVER_SUBJECTS = {"him", "her", "them", "himself", "herself", "themselves"}


@dataclass(eq=False)
class Segment:
    verb: Token
    is_sure: bool
    """That it is a verb was known before the parser saw it."""
    subject: Token | None
    lead: Sequence[Token]
    """From its first word up to the verb."""
    tail: Sequence[Token]
    before: "Segment | None" = None
    after: "Segment | None" = None

    @cached_property
    def lemma(self) -> str:
        word = self.verb.text.lower().removeprefix("re-").removeprefix("half-")
        return _CONTRACTED.get(word) or verb_of(word, self.verb.tag in {"VBD", "VBN"}) or word

    @property
    def marks(self) -> set[str]:
        """The small words before the verb, other than those of its subject and of phrases."""
        subject = set(self.subject.subtree()) if self.subject else set()
        words = [each for each in self.lead if each not in subject or each.tag[0] == "W"]
        words = [each for each in words if not each.dependents("pobj") or self.verb.dep == "pobj"]
        return {each.text.lower() for each in words if each.dep not in {"pobj", "det", "amod"}}

    @property
    def is_ing(self) -> bool:
        return self.verb.text.endswith("ing")

    @property
    def is_main(self) -> bool:
        is_finite = self.verb.tag not in PARTICIPLES or bool(self.verb.dependents(*HELPERS))
        return is_finite and self.marks.isdisjoint(_IN_TIME)

    @property
    def is_continuative(self) -> bool:
        """A relative clause that carries the action on: `a lamp, which she puts on the table`."""
        words = [each.text for each in self.lead]
        helpers = {each.text for each in self.verb.dependents(*HELPERS)}
        is_present = self.verb.tag == "VBZ" or (self.is_ing and helpers == {"is"})
        is_someones = self.subject is not None and self.subject.tag in {"PRP", "NNP"}
        is_relative = words[:2] in ([",", "which"], [",", "where"]) and DENIALS.isdisjoint(words)
        return is_relative and is_present and is_someones and self.lemma not in {"be", "have"}

    @property
    def is_half_a_verb(self) -> bool:
        """The first of `comes running in`, or of `lets go`."""
        if self.after is None or self.after.verb.index != self.verb.index + 1:
            return False
        if self.lemma == "let":
            return self.after.verb.text == "go"
        return self.lemma in {"come", "go"} and self.after.is_ing

    @property
    def lets_fall(self) -> bool:
        """The first of `lets it drop`."""
        inner = self.after
        is_falling = inner is not None and inner.verb.text in {"drop", "fall", "sink"}
        return self.lemma == "let" and is_falling and not self.tail

    @property
    def only_introduces(self) -> bool:
        """The first of `begins to write`, `goes on sewing` or `is about to sit`."""
        if (inner := self.after) is None:
            return False
        between = [each.text for each in (*self.tail, *inner.lead) if not each.text.endswith("ly")]
        match between:
            case ["on"]:
                return inner.is_ing and self.lemma in {"go", "keep", "carry"}
            case ["as", "if", "to"]:
                return self.lemma == "make"
            case ["about" | "going" | "seen", "to"] | ["seen"]:
                return True
        is_linked = between == ["to"] or (not between and inner.verb.tag in PARTICIPLES)
        return self.is_half_a_verb or self.lets_fall or (is_linked and self.lemma in _LIGHT_VERBS)


def segments_of(stretch: Masked) -> list[Segment]:
    tokens = stretch.tokens
    verbs = [token for token in tokens if _is_a_verb(token, stretch)]
    floors = [verb.index + 1 for verb in verbs]
    starts = [0, *(_start_of(*each, stretch) for each in zip(verbs[1:], floors, strict=False))]
    segments: list[Segment] = []
    for verb, start, end in zip(verbs, starts, [*starts[1:], len(tokens)], strict=False):
        words = tokens[start : verb.index], tokens[verb.index + 1 : end]
        segment = Segment(verb, verb.index in stretch.verbs, _subject_of(verb, stretch), *words)
        if segments:
            segment.before, segments[-1].after = segments[-1], segment
        segments.append(segment)
    return segments


def _is_a_verb(token: Token, stretch: Masked) -> bool:
    before = stretch.tokens[max(token.index - 1, 0)]
    if token.index in stretch.verbs:
        return token.dep not in HELPERS
    if token.text == "go" and verb_of(before.text) == "let":
        return True
    if token is before and 1 in stretch.verbs:  # `Bob waves`
        return False
    if not token.tag.startswith("VB") or token.dep in _NOT_CLAUSES or token.text in _NO_VERBS:
        return False
    is_a_noun = before.tag in {"PRP$", "POS"} or before.text.lower() in {"the", "a", "an"}
    is_a_noun &= before.text != "her" or token.text.endswith("ing")
    is_a_way = token.text == "left" and not token.dependents(*SUBJECTS, *HELPERS)
    return not (is_a_noun or is_a_way)


def _subject_of(verb: Token, stretch: Masked) -> Token | None:
    found = [each for each in verb.dependents(*SUBJECTS) if each.index < verb.index]
    found = [each for each in found if each.text not in _NEVER_SUBJECTS]
    if found or verb.index not in stretch.verbs:
        return found[-1] if found else None
    last = next((each for each in stretch.tokens[: verb.index][::-1] if each.tag != "RB"), verb)
    return (
        last if last.text.lower() in {"he", "she", "they"} or last.index in stretch.names else None
    )


def _start_of(verb: Token, floor: int, stretch: Masked) -> int:
    """The first word of a later verb's clause: its subject, or the words that link it."""
    tokens, subject = stretch.tokens, _subject_of(verb, stretch)
    own = [*(subject.subtree() if subject else ()), *verb.dependents(*HELPERS, "mark", "neg"), verb]
    start = min(word.index for word in own if word.index >= floor)
    while start > floor and _opens(tokens[start - 1], tokens[start], verb):
        start -= 1
    # `..., and with a sigh sits down`
    fronted = (word for each in verb.dependents("prep") for word in each.subtree())
    first = min((word.index for word in fronted if word.index >= floor), default=start)
    return min(start, first) if first > floor and tokens[first - 1].text in _LINKS else start


def _opens(token: Token, following: Token, verb: Token) -> bool:
    word, was_added = token.text.lower(), token.end == token.start
    if was_added or token.tag in {"MD", "WDT", "WRB"}:
        return True
    if token.tag == "IN" and following.text in {"which", "whom"}:
        return True
    if word in {"on", "in", "about", "by"}:
        is_governing = token is verb.head and verb.tag == "VBG" and following.tag != "IN"
        return is_governing or (word == "about" and following.text == "to")
    return word in _OPENERS or (token.tag == "RB" and token.head is verb)
