"""Finds the clauses of a sentence in its dependency tree: who does what, and whether for real."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from ....english import Token, verb_of
from .. import lexicon
from .chunking import APPOSED, Chunker, Chunks, Complement, Nominal
from .masking import Known, Masked, masked

NO_VERB = ""
_SUPPOSITION = re.compile(
    r"\b(?:as if|as though|as one|unable|in order|so as|ready|enough)\b[^,]*$"
)
_PHASES = {"begin", "start", "continue", "keep", "resume", "proceed", "commence", "finish"}
_PHASES |= {"manage", "remain", "hasten", "hurry", "decide"}
_ATTEMPTS = {"try", "attempt", "offer", "endeavour", "endeavor", "struggle", "prepare", "make"}
_TRAVEL = {"go", "come", "run", "cross", "return", "move", "walk", "step", "rush", "hurry", "enter"}
_BEFORE_A_PURPOSE = {*_TRAVEL, "turn", "rise", "stand", "sit", "stop", "pause"}
_BEFORE_A_PURPOSE |= {"stoop", "bend", "lean", "kneel"}
DENIALS = {"not", "never", "n't", "neither", "nor"}
_SUPPOSING = {"if", "though", "unless", "whether", "because", "that", "lest"}
_SUPPOSING |= {*DENIALS, "whom", "whose", "what", "how", "why"}
_SUPPOSING |= {"which", "where", "since"}
_BEFORE_A_GERUND = {"like", "of", "for", "from", "at", "about", "without", "than"}
_NOT_QUITE = {"almost", "nearly", "hardly", "scarcely", "practically", "vainly", "virtually"}
_AT_ONCE = {"as", "while", "whilst"}
_OPENERS = {
    *_AT_ONCE,
    *_SUPPOSING,
    *_BEFORE_A_GERUND,
    "after",
    "before",
    "when",
    "until",
    "till",
    "and",
    "but",
    ",",
}
_OPENERS |= {"then", "or", "who", "to", "so", "by", "in", "on", "upon", "half"}
_SUBJECTS, _HELPERS = ("nsubj", "nsubjpass", "expl"), ("aux", "auxpass")
_NOT_CLAUSES = {*_HELPERS, "amod", "compound", "nmod"}
_COPULAS = {"look", "get", "turn", "go", "grow", "keep", "feel", "appear"}
_NO_VERBS = {"round", "near", "back", "down", "up", "forward", "upstage", "nearer", "till"}
_CONTRACTED = {"'s": "be", "'re": "be", "'m": "be", "'ve": "have", "'d": "have"}
_PERCEPTIONS = {"see", "watch", "notice", "spot", "find", "catch"}
_MODIFYING = ["det", "predet", "amod", "compound", "poss", "nummod"]
_OBJECTS = {"him", "her", "them", "himself", "herself", "themselves"}
_UNFINISHED = {"go", "leave", "exit", "rise", "sit", "follow"}
_POSED = {"seated", "followed", "accompanied", "preceded"}


class Factuality(Enum):
    HAPPENS = auto()
    ATTEMPTED = auto()
    """It is tried, or nearly done."""
    UNDERGONE = auto()
    """It is in the passive."""
    DESCRIBES = auto()
    """It is denied, supposed, long past, or said only to tell which thing is meant."""


@dataclass(frozen=True)
class Predicate:
    verb: str
    """In its dictionary form, or NO_VERB."""
    written: str
    text: str
    subject: Nominal | None
    """None for whoever the clause before was about."""
    complements: tuple[Complement, ...] = ()
    adverbs: tuple[str, ...] = ()
    quote: str | None = None
    factuality: Factuality = Factuality.HAPPENS
    alongside: bool = False
    """It goes on during the one before."""
    is_aside: bool = False
    """Its subject does not become that of the next."""
    is_purpose: bool = False
    leads_on: bool = False
    """`To` or `and` joins another of its subject's acts to it."""
    is_tentative: bool = False
    """It may well be no act, so nothing is amiss if it cannot be acted."""
    fronted: tuple[Complement, ...] = field(default=())
    """What comes before the verb, other than its subject."""


def predicates_in(text: str, known: Known) -> list[list[Predicate]]:
    """For each stretch between two strong stops, in the order in which they happen."""
    return [_Clauses(text, stretch).all() for stretch in masked(text, known)]


class _Clauses:
    def __init__(self, text: str, stretch: Masked) -> None:
        self._stretch, self._chunker = stretch, Chunker(text, stretch)
        self._tokens = stretch.tokens
        self._verbs = [token for token in self._tokens if self._is_a_verb(token)]
        self._starts = [self._start_of(place) for place in range(len(self._verbs))]
        self._found: dict[Token, Predicate] = {}

    def all(self) -> list[Predicate]:
        if not self._verbs:
            return self._verbless(self._tokens)
        ordered: list[Predicate] = []
        opening = [each.index for each in self._lead(0) if each.text in {"who", "which", "as"}]
        if opening and opening[0] and not any(map(self._is_main, range(1, len(self._verbs)))):
            ordered = self._verbless(self._tokens[: opening[0]])  # `with a look at Tom, who nods`
            self._starts[0] = opening[0]
        waiting: list[Predicate] = []
        for place, verb in enumerate(self._verbs):
            predicate = self._found[verb] = self._predicate(place)
            marks = self._marks(place)
            is_leading = not any(map(self._is_main, range(place)))
            is_earlier = "after" in marks and not (is_leading or self._is_set_off(place))
            if self._only_introduces(place):
                continue
            if "before" in marks and is_leading:
                waiting.append(predicate)
            elif ordered and (is_earlier or _comes_first(predicate, ordered[-1])):
                subject = predicate.subject or ordered[-1].subject
                first = replace(predicate, subject=subject, alongside=False, is_aside=False)
                ordered.insert(len(ordered) - 1, first)
            else:
                ordered.append(predicate)
        return [*ordered, *waiting]

    def _is_a_verb(self, token: Token) -> bool:
        before = self._tokens[token.index - 1] if token.index else token
        if token.index in self._stretch.verbs:
            return token.dep not in _HELPERS
        if token.text == "go" and verb_of(before.text) == "let":
            return True
        if not token.index and 1 in self._stretch.verbs:  # `Bob waves`
            return False
        if not token.tag.startswith("VB") or token.dep in _NOT_CLAUSES or token.text in _NO_VERBS:
            return False
        is_a_noun = before.tag in {"PRP$", "POS"} or before.text.lower() in {"the", "a", "an"}
        is_a_way = token.text == "left" and not token.dependents(*_SUBJECTS, *_HELPERS)
        is_a_noun &= before.text != "her" or token.text.endswith("ing")
        return not (is_a_noun or is_a_way)

    def _start_of(self, place: int) -> int:
        """The first word of a verb's clause: its subject, or the words that link it."""
        verb = self._verbs[place]
        floor = self._verbs[place - 1].index + 1 if place else 0
        if not place:
            return floor
        own = [word for each in self._subjects_of(verb) for word in each.subtree()]
        own += [*verb.dependents(*_HELPERS, "mark", "neg"), verb]
        start = min(word.index for word in own if word.index >= floor)
        while start > floor and self._opens(self._tokens[start - 1], verb):
            start -= 1
        # `..., and with a sigh sits down`
        fronted = (word for each in verb.dependents("prep") for word in each.subtree())
        first = min((word.index for word in fronted if word.index >= floor), default=start)
        is_set_off = first > floor and self._tokens[first - 1].text in {",", "and", "but", "then"}
        return min(start, first) if is_set_off else start

    def _opens(self, token: Token, verb: Token) -> bool:
        word = token.text.lower()
        if token.end == token.start or token.tag in {"MD", "WDT", "WRB"}:
            return True
        following = self._tokens[token.index + 1]
        if token.tag == "IN" and following.text in {"which", "whom"}:
            return True
        if word in {"on", "in", "about", "by"}:
            is_governing = token is verb.head and verb.tag == "VBG" and following.tag != "IN"
            return is_governing or (word == "about" and following.text == "to")
        return word in _OPENERS or (token.tag == "RB" and token.head is verb)

    def _subjects_of(self, verb: Token) -> list[Token]:
        found = [each for each in verb.dependents(*_SUBJECTS) if each.index < verb.index]
        found = [each for each in found if not (each.text in _OBJECTS and each.index)]
        before = [each for each in self._tokens[: verb.index] if each.tag != "RB"][-1:]
        if found or verb.index not in self._stretch.verbs:
            return found[-1:]
        return [
            each
            for each in before
            if each.text.lower() in {"he", "she", "they"} or each.index in self._stretch.names
        ]

    def _lead(self, place: int) -> list[Token]:
        return self._tokens[self._starts[place] : self._verbs[place].index]

    def _marks(self, place: int) -> set[str]:
        """The small words before a verb, other than those of its subject and of phrases."""
        verb = self._verbs[place]
        subject = {word for each in self._subjects_of(verb) for word in each.subtree()}
        words = [each for each in self._lead(place) if each not in subject or each.tag[0] == "W"]
        words = [each for each in words if not each.dependents("pobj") or verb.dep == "pobj"]
        return {each.text.lower() for each in words if each.dep not in {"pobj", "det", "amod"}}

    def _is_main(self, place: int) -> bool:
        verb = self._verbs[place]
        is_finite = verb.tag not in {"VBG", "VBN"} or bool(verb.dependents(*_HELPERS))
        return is_finite and self._marks(place).isdisjoint({*_AT_ONCE, "after", "before", "when"})

    def _is_set_off(self, place: int) -> bool:
        """`Goes to the door, but after looking in, steps back`."""
        return not self._marks(place).isdisjoint({"and", "but", "then"})

    def _only_introduces(self, place: int) -> bool:
        """`Begins to write`, `goes on sewing`, `tries to rise` and `is about to sit`."""
        if place + 1 == len(self._verbs):
            return False
        verb, inner = self._verbs[place : place + 2]
        between = [each.text for each in self._tokens[verb.index + 1 : inner.index]]
        between = [word for word in between if not word.endswith("ly")]
        if between == ["on"] and inner.text.endswith("ing"):
            return self._lemma(verb) in {"go", "keep", "carry"}
        if between == ["as", "if", "to"]:
            return self._lemma(verb) == "make"
        if between in (["about", "to"], ["going", "to"], ["seen"], ["seen", "to"]):
            return True
        if not between and self._is_one_verb(verb, inner):
            return True
        is_linked = between == ["to"] or (not between and inner.tag in {"VBG", "VBN"})
        is_light = self._lemma(verb) in {*_PHASES, *_ATTEMPTS, "be", "discover", "see"}
        return is_linked and is_light

    def _is_one_verb(self, verb: Token, inner: Token) -> bool:
        """`Comes running in` and `lets go`."""
        if self._lemma(verb) == "let":
            return inner.text == "go"
        return self._lemma(verb) in {"come", "go"} and inner.text.endswith("ing")

    def _lemma(self, verb: Token) -> str:
        word = verb.text.lower().removeprefix("re-")
        return _CONTRACTED.get(word) or verb_of(word, verb.tag in {"VBD", "VBN"}) or word

    def _predicate(self, place: int) -> Predicate:
        verb, chunker = self._verbs[place], self._chunker
        end = self._starts[place + 1] if self._verbs[place + 1 :] else len(self._tokens)
        after = chunker.chunks(self._tokens[verb.index + 1 : end])
        if self._lemma(verb) in _PERCEPTIONS and end == verb.index + 1 < len(self._tokens):
            is_a_fact = self._is_main(place + 1) and self._verbs[place + 1].tag not in {"VB", "VBP"}
            after = after if is_a_fact else chunker.chunks(self._lead(place + 1))
        subject, before = self._subject(place)
        marks, outer = self._marks(place), self._outer(place)
        start = self._starts[place - bool(outer)]
        is_participle = verb.text.endswith("ing") and not verb.dependents(*_HELPERS)
        earlier = self._marks(place - 1) if place else set()
        alongside = is_participle and marks.isdisjoint({"after", "before", "and", "then", "but"})
        alongside |= bool(marks & _AT_ONCE) or (place == 1 and bool(earlier & _AT_ONCE))
        is_subordinate = bool(marks & {"who", *_AT_ONCE, *_SUPPOSING} - DENIALS)
        is_subordinate |= verb.dep == "relcl" and verb.index not in self._stretch.verbs
        predicate = Predicate(
            "be" if self._is_copular(verb, after) else self._lemma(verb),
            chunker.text_of([verb]),
            chunker.text_of(self._tokens[start:end]),
            subject,
            tuple(after.complements),
            (*before.adverbs, *after.adverbs),
            after.quote if before.quote is None else before.quote,
            self._factuality(place),
            outer.alongside if outer else alongside and place > 0 and "to" not in marks,
            is_aside=place > 0 and (is_subordinate or is_participle),
            is_purpose="to" in marks and not outer,
            leads_on=self._leads_on(place),
            is_tentative=self._is_tentative(place),
            fronted=tuple(before.complements),
        )
        if outer:
            adverbs = (*outer.adverbs, *predicate.adverbs)
            if (
                self._is_one_verb(self._verbs[place - 1], verb)
                and self._verbs[place - 1].index + 1 == verb.index
            ):
                adverbs += ("quickly",) * (lexicon.VERBS.get(predicate.verb) == "run")
                predicate = replace(
                    predicate, verb="release" if outer.verb == "let" else outer.verb
                )
            predicate = replace(predicate, adverbs=adverbs, fronted=outer.fronted)
            predicate = replace(predicate, subject=outer.subject, is_aside=outer.is_aside)
        return predicate

    def _leads_on(self, place: int) -> bool:
        if not self._verbs[place + 1 :]:
            return False
        typed = [each.text for each in self._lead(place + 1) if each.end > each.start]
        return typed in (["to"], ["and"])

    def _is_tentative(self, place: int) -> bool:
        """`The door leading upstairs`, `by firing it`, `is about to sit`, `his face distorted`."""
        verb, marks = self._verbs[place], self._marks(place)
        follows_a_noun = self._tokens[verb.index - 1].tag.startswith("NN") and verb.index > 0
        is_a_form = verb.tag in {"VBG", "VBD", "VBN"} and verb.index not in self._stretch.verbs
        is_named = verb.index - 1 in self._stretch.names
        return (is_a_form and follows_a_noun and not is_named) or bool(marks & {"by", "about"})

    def _is_copular(self, verb: Token, after: Chunks) -> bool:
        """`Looks puzzled`, where nobody looks."""
        is_an_adjective = [not word.endswith("ly") and " " not in word for word in after.adverbs]
        is_said = bool(verb.dependents("acomp", "oprd")) or any(is_an_adjective)
        return self._lemma(verb) in _COPULAS and is_said and not after.complements

    def _outer(self, place: int) -> Predicate | None:
        is_inner = place > 0 and self._only_introduces(place - 1)
        return self._found[self._verbs[place - 1]] if is_inner else None

    def _subject(self, place: int) -> tuple[Nominal | None, Chunks]:
        """And all else that comes before the verb."""
        verb, lead = self._verbs[place], self._lead(place)
        heads = self._subjects_of(verb)
        if not heads and not place:  # it may share that of a later verb
            heads = next(filter(None, map(self._subjects_of, self._verbs[1:])), [])
            heads = heads if verb.tag in {"VBG", "VBN"} else []
        if "who" in self._marks(place) and verb.head:
            heads = [each for each in self._tokens[: verb.index] if self._is_someone(each)][-1:]
        is_added = bool(heads) and heads[0].end == heads[0].start
        own = self._words_of(heads[0]) if heads and not is_added else []
        rest = [each for each in lead if each not in own and each.end > each.start]
        before = self._chunker.chunks([each for each in rest if each.dep not in _HELPERS])
        objects = [each for each in before.complements if each.preposition in {"", APPOSED}]
        if not own and not place and objects:  # `Tom, with a sigh, sits`
            before.complements.remove(objects[0])
            return objects[0].nominal, before
        found = self._chunker.chunks(own).complements
        unknown = Nominal(heads[0].text, heads[0].text.lower()) if own else None
        return next((each.nominal for each in found if each.nominal), unknown), before

    def _is_someone(self, token: Token) -> bool:
        return token.index in self._stretch.names or token.tag in {"NN", "NNS", "NNP", "PRP"}

    def _words_of(self, head: Token) -> list[Token]:
        """A noun with its modifiers, and those that `and` joins to it."""
        relations = ["cc", "conj"] + ([] if head.index in self._stretch.names else _MODIFYING)
        relations += ["case"] * (head.dep == "poss")
        own = [head, *(w for each in head.dependents(*relations) for w in self._words_of(each))]
        first, last = min(each.index for each in own), max(each.index for each in own)
        tokens, names = self._tokens, self._stretch.names
        while first > 1 and tokens[first - 1].text == "and" and first - 2 in names:
            if any(verb.index < first for verb in self._verbs):
                break
            first -= 2
        is_all = tokens[last + 1 :][:1] and tokens[last + 1].text in {"all", "both"}
        return [each for each in tokens[first : last + 1 + bool(is_all)] if each not in self._verbs]

    def _factuality(self, place: int) -> Factuality:
        verb, marks = self._verbs[place], self._marks(place)
        helpers = {each.text.lower() for each in verb.dependents(*_HELPERS)}
        if outer := self._outer(place):
            is_tried = outer.verb in _ATTEMPTS or "about" in marks
            is_bare = not any(
                each.dep in {"prep", "dobj", "prt", "advmod"} for each in verb.children
            )
            is_tried |= outer.verb == "start" and self._lemma(verb) in _UNFINISHED and is_bare
            if outer.factuality != Factuality.HAPPENS:
                return outer.factuality
            if verb.tag == "VBN" and verb.text not in _POSED:
                return Factuality.UNDERGONE
            return _first_of("not" in marks or "if" in marks, is_tried)
        is_modal = any(each.tag == "MD" for each in verb.dependents(*_HELPERS))
        describes = is_modal or "had" in helpers or bool(marks & _SUPPOSING)
        describes |= self._is_supposed(verb)
        describes |= [each.text for each in self._tokens[verb.index + 1 :][:1]] == ["no"]
        governor = [each.text for each in self._lead(place) if each.tag != "RB"][-1:]
        describes |= verb.text.endswith("ing") and not _BEFORE_A_GERUND.isdisjoint(governor)
        is_perfect = bool(helpers & {"has", "have", "having"}) and not verb.dependents("auxpass")
        is_passive = verb.tag == "VBN" or (verb.tag == "VBD" and not self._subjects_of(verb))
        is_perfect |= verb.dep == "conj" and self._happened(verb.head)
        is_passive &= not (verb.index in self._stretch.verbs or is_perfect)
        describes |= is_perfect and not marks.isdisjoint({"after", "before", "when", "once"})
        is_passive &= verb.text != self._lemma(verb)  # `put` and `shut`
        is_passive |= bool(verb.dependents("auxpass")) and not verb.text.endswith("ing")
        if "who" in marks:
            describes |= is_perfect or verb.tag == "VBD"
        elif verb.dep in {"relcl", "acl"} and verb.index not in self._stretch.verbs:
            describes |= not (verb.head and self._may_act(verb.head, place))
        if "to" in marks:
            is_led = place > 0 and self._found[self._verbs[place - 1]].verb in _BEFORE_A_PURPOSE
            describes |= not is_led or bool(self._subjects_of(verb))
        if verb.index not in self._stretch.verbs or verb.text.endswith("ing"):
            describes |= self._is_within_description(verb, marks)
        describes |= is_passive and "before" in marks
        if is_passive and not describes and verb.text.lower() not in _POSED:
            return Factuality.UNDERGONE
        return _first_of(describes, bool(marks & _NOT_QUITE))

    def _happened(self, verb: Token | None) -> bool:
        found = self._found.get(verb) if verb and verb.tag in {"VBD", "VBN"} else None
        return found is not None and found.factuality == Factuality.HAPPENS and found.verb != "be"

    def _is_supposed(self, verb: Token) -> bool:
        """From `as if` to the next comma, nothing happens."""
        words = " ".join(each.text.lower() for each in self._tokens[: verb.index])
        is_resumed = verb.index in self._stretch.verbs and not verb.text.endswith("ing")
        return bool(_SUPPOSITION.search(words)) and not (is_resumed and " and he" in words[-20:])

    def _may_act(self, noun: Token, place: int) -> bool:
        """Whether a participle after a noun is an act, and does not only pick the noun out."""
        is_set_off = "," in self._marks(place) or self._verbs[place].text in _POSED
        is_participle = self._verbs[place].tag in {"VBG", "VBN"}
        return is_participle and (is_set_off or not place or noun.dep in _SUBJECTS)

    def _is_within_description(self, verb: Token, marks: set[str]) -> bool:
        above = self._found.get(verb.head) if verb.head else None
        if above is None or (verb.dep in {"advcl", "acl"} and above.verb == "be"):
            return False
        if verb.dep == "ccomp" and "," not in marks:  # `sees that ...`, `watches Tom leave`
            return True
        has_its_own = bool(self._subjects_of(verb)) or "but" in marks
        is_dependent = verb.dep in {"xcomp", "pcomp"} or (verb.dep == "conj" and not has_its_own)
        return is_dependent and above.factuality.value > Factuality.ATTEMPTED.value

    def _verbless(self, tokens: Sequence[Token]) -> list[Predicate]:
        """`With a smile`, `to Tom`, `a pause` and `angrily`."""
        chunks, text = self._chunker.chunks(tokens), self._chunker.text_of(tokens)
        found = tuple(chunks.complements), tuple(chunks.adverbs), chunks.quote
        return [Predicate(NO_VERB, "", text, None, *found)] if text else []


def _comes_first(participle: Predicate, main: Predicate) -> bool:
    """`Goes out, carrying the tray` picks it up first, and `reads, sitting on the bed` sits."""
    particles = {each.preposition for each in main.complements if not each.nominal}
    if not participle.alongside or participle.subject or main.verb in {"be", NO_VERB}:
        return False
    if main.verb in {"leave", "exit"} or (main.verb in _TRAVEL and particles & {"out", "off"}):
        return participle.verb in {"carry", "take", "hold", "bear", "drag", "grab", "snatch"}
    is_placed = any(each.nominal for each in participle.complements)
    return participle.verb in {"sit", "stand", "lie"} and is_placed and main.verb not in _TRAVEL


def _first_of(describes: bool, is_attempted: bool) -> Factuality:
    if describes:
        return Factuality.DESCRIBES
    return Factuality.ATTEMPTED if is_attempted else Factuality.HAPPENS
