"""Who does what in each clause of a sentence, in the order in which it happens."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ....english import Token
from .. import lexicon
from ..feeling_words import FEELING_WORDS
from .chunking import APPOSED, Chunker, Chunks, Complement, Nominal
from .factuality import TRAVEL, Factuality, factualities
from .masking import Known, Masked, masked
from .segments import AT_ONCE, DENIALS, HELPERS, PARTICIPLES, SUPPOSING, Segment, segments_of

NO_VERB = ""
_COPULAS = {"look", "get", "turn", "go", "grow", "keep", "feel", "appear"}
_PERCEPTIONS = {"see", "watch", "notice", "spot", "find", "catch"}
_POSTURES = {"sit", "stand", "lie"}
_CARRYING = {"carry", "take", "hold", "bear", "drag", "grab", "snatch"}
_MODIFYING = ("det", "predet", "amod", "compound", "poss", "nummod")
_IN_TURN = {"and", "but", "then"}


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
    fronted: tuple[Complement, ...] = ()
    """What comes before the verb, other than its subject."""
    alongside: bool = False
    """It goes on during the one before."""
    is_aside: bool = False
    """Its subject does not become that of the next."""
    is_purpose: bool = False
    leads_on: bool = False
    """`To` or `and` joins another of its subject's acts to it."""
    is_tentative: bool = False
    """It may well be no act, so nothing is amiss if it cannot be acted."""


def predicates_in(text: str, known: Known) -> list[list[Predicate]]:
    """For each stretch between two strong stops."""
    return [_Stretch(text, stretch).predicates() for stretch in masked(text, known)]


class _Stretch:
    def __init__(self, text: str, stretch: Masked) -> None:
        self._tokens, self._names = stretch.tokens, stretch.names
        self._chunker, self._segments = Chunker(text, stretch), segments_of(stretch)

    def predicates(self) -> list[Predicate]:
        if not self._segments:
            return self._verbless(self._tokens)
        ordered, waiting, outer = self._opening(), [], None
        is_leading = True
        found = factualities(self._segments, self._tokens)
        for segment, factuality in zip(self._segments, found, strict=True):
            predicate = self._predicate(segment, factuality)
            predicate = self._introduced(segment, predicate, outer) if outer else predicate
            outer, marks = predicate if segment.only_introduces else None, segment.marks
            is_earlier = "after" in marks and not is_leading and marks.isdisjoint(_IN_TURN)
            is_later = "before" in marks and is_leading
            is_leading &= not segment.is_main
            if outer:
                continue
            if is_later:
                waiting.append(predicate)
            elif ordered and (is_earlier or _comes_first(predicate, ordered[-1])):
                subject = predicate.subject or ordered[-1].subject
                ordered.insert(
                    -1, replace(predicate, subject=subject, alongside=False, is_aside=False)
                )
            else:
                ordered.append(predicate)
        return [*ordered, *waiting]

    def _opening(self) -> list[Predicate]:
        """Takes off the first words of `with a look at Tom, who nods`, which have no verb."""
        first, *others = self._segments
        start = next((each.index for each in first.lead if each.text in {"who", "which", "as"}), 0)
        if not start or any(each.is_main for each in others):
            return []
        first.lead = first.lead[start:]
        return self._verbless(self._tokens[:start])

    def _verbless(self, tokens: Sequence[Token]) -> list[Predicate]:
        """`With a smile`, `to Tom`, `a pause` and `angrily`."""
        chunks, text = self._chunker.chunks(tokens), self._chunker.text_of(tokens)
        found = tuple(chunks.complements), tuple(chunks.adverbs), chunks.quote
        return [Predicate(NO_VERB, "", text, None, *found)] if text else []

    def _predicate(self, segment: Segment, factuality: Factuality) -> Predicate:
        verb, marks, chunker = segment.verb, segment.marks, self._chunker
        after = chunker.chunks(segment.tail or _what_is_seen(segment))
        subject, before = self._subject(segment)
        if segment.is_continuative and "which" in marks:
            after.complements.insert(0, Complement("", self._antecedent(segment)))
        if segment.lemma in _POSTURES and not segment.tail:
            after.complements += self._shared_place(segment)
        is_participle = segment.is_ing and not verb.dependents(*HELPERS)
        is_subordinate = bool(marks & {"who", *AT_ONCE, *SUPPOSING} - DENIALS)
        is_subordinate |= verb.dep == "relcl" and not segment.is_sure
        links = [each.text for each in segment.after.lead if each.end] if segment.after else []
        return Predicate(
            "be" if _is_copular(segment, after) else segment.lemma,
            chunker.text_of([verb]),
            chunker.text_of([*segment.lead, verb, *segment.tail]),
            subject,
            tuple(after.complements),
            (*before.adverbs, *after.adverbs),
            after.quote if before.quote is None else before.quote,
            factuality,
            tuple(before.complements),
            alongside=_is_alongside(segment, is_participle),
            is_aside=segment.before is not None and (is_subordinate or is_participle),
            is_purpose="to" in marks,
            leads_on=links in (["to"], ["and"], ["as", "if", "to"], ["as", "though", "to"]),
            is_tentative=self._is_tentative(segment),
        )

    def _introduced(self, segment: Segment, inner: Predicate, outer: Predicate) -> Predicate:
        """`Begins to write` as one predicate."""
        first = segment.before
        assert first is not None
        verb, adverbs = inner.verb, (*outer.adverbs, *inner.adverbs)
        if first.is_half_a_verb:
            adverbs += ("quickly",) * (lexicon.VERBS.get(verb) == "run")
            verb = "release" if outer.verb == "let" else outer.verb
        elif first.lets_fall:
            fallen = [Complement("", inner.subject)] * bool(inner.subject)
            complements = (*fallen, Complement(inner.verb), *inner.complements)
            verb, inner = outer.verb, replace(inner, complements=complements)
        return replace(
            inner,
            verb=verb,
            text=self._chunker.text_of([*first.lead, first.verb, segment.verb, *segment.tail]),
            subject=outer.subject,
            adverbs=adverbs,
            fronted=outer.fronted,
            alongside=outer.alongside,
            is_aside=outer.is_aside,
            is_purpose=False,
        )

    def _antecedent(self, segment: Segment) -> Nominal | None:
        before = self._chunker.chunks(segment.before.tail if segment.before else ()).complements
        return next((each.nominal for each in reversed(before) if each.nominal), None)

    def _shared_place(self, segment: Segment) -> list[Complement]:
        """`Lies stretched on the sofa` lies on it, and `stands eating by the fire` stands by it."""
        inner = segment.after
        if inner is None or inner.lead or inner.verb.tag not in {*PARTICIPLES, "VBD"}:
            return []
        places = {"near", "on", "in"} if not inner.is_ing or segment.lemma != "stand" else {"near"}
        found = self._chunker.chunks(inner.tail).complements
        is_a_look = lexicon.VERBS.get(inner.lemma) == "look" or inner.lemma in {"lean", "write"}
        own = [each for each in found if lexicon.PREPOSITIONS.get(each.preposition) in places]
        return [] if is_a_look else own[:1]

    def _is_tentative(self, segment: Segment) -> bool:
        """`The door leading upstairs`, `his face distorted`, `by firing it`, `is about to sit`."""
        verb = segment.verb
        before = self._tokens[max(verb.index - 1, 0)]
        follows_a_noun = before.tag.startswith("NN") and before.index not in self._names
        is_a_form = verb.tag in {*PARTICIPLES, "VBD"} and not segment.is_sure
        return (is_a_form and follows_a_noun) or bool(segment.marks & {"by", "about"})

    def _subject(self, segment: Segment) -> tuple[Nominal | None, Chunks]:
        """And all else that comes before the verb."""
        head, is_first = segment.subject, segment.before is None
        if head is None and is_first and segment.verb.tag in PARTICIPLES:  # `Rising, Tom goes`
            head = next((each.subject for each in self._segments if each.subject), None)
        if "who" in segment.marks and segment.verb.head:
            nouns = (
                each for each in self._tokens[: segment.verb.index][::-1] if self._is_one(each)
            )
            head = next(nouns, None)
        own = self._words_of(head) if head and head.end else []
        rest = [each for each in segment.lead if each not in own and each.end]
        before = self._chunker.chunks([each for each in rest if each.dep not in HELPERS])
        objects = [each for each in before.complements if each.preposition in {"", APPOSED}]
        if not own and is_first and objects:  # `Tom, with a sigh, sits`
            before.complements.remove(objects[0])
            return objects[0].nominal, before
        found = self._chunker.chunks(own).complements
        unknown = Nominal(head.text, head.text.lower()) if head and own else None
        return next((each.nominal for each in found if each.nominal), unknown), before

    def _is_one(self, token: Token) -> bool:
        """Whom `who` might mean."""
        return token.index in self._names or token.tag in {"NN", "NNS", "NNP", "PRP"}

    def _words_of(self, head: Token) -> list[Token]:
        """A noun with its modifiers, and those that `and` joins to it."""
        tokens, verbs = self._tokens, [each.verb for each in self._segments]
        relations = ["cc", "conj", *(() if head.index in self._names else _MODIFYING)]
        relations += ["case"] * (head.dep == "poss")
        own = [head, *(w for each in head.dependents(*relations) for w in self._words_of(each))]
        first, last = min(each.index for each in own), max(each.index for each in own)
        while (
            first < verbs[0].index and first - 2 in self._names and tokens[first - 1].text == "and"
        ):
            first -= 2
        last += any(each.text in {"all", "both"} for each in tokens[last + 1 :][:1])
        return [each for each in tokens[first : last + 1] if each not in verbs]


def _what_is_seen(segment: Segment) -> Sequence[Token]:
    """`Sees Tom coming` sees Tom, but `sees Tom is late` does not."""
    inner = segment.after
    if inner is None or segment.lemma not in _PERCEPTIONS:
        return ()
    return () if inner.is_main and inner.verb.tag not in {"VB", "VBP"} else inner.lead


def _is_copular(segment: Segment, after: Chunks) -> bool:
    """`Looks puzzled`, where nobody looks."""
    is_said = any(not word.endswith("ly") and " " not in word for word in after.adverbs)
    is_said |= bool(segment.verb.dependents("acomp", "oprd"))
    leads_with_it = any(
        each.text in FEELING_WORDS and each.tag == "JJ" for each in segment.tail[:1]
    )
    is_said &= not after.complements or (leads_with_it and not after.complements[0].preposition)
    return segment.lemma in _COPULAS and is_said


def _is_alongside(segment: Segment, is_participle: bool) -> bool:
    marks, before = segment.marks, segment.before
    if before is None or "to" in marks:
        return False
    follows_as = before.before is None and bool(before.marks & AT_ONCE)  # `As he goes, she sits`
    is_in_turn = bool(marks & {*_IN_TURN, "after", "before"})
    return follows_as or bool(marks & AT_ONCE) or (is_participle and not is_in_turn)


def _comes_first(participle: Predicate, main: Predicate) -> bool:
    """`Goes out, carrying the tray` picks it up first, and `reads, sitting on the bed` sits."""
    particles = {each.preposition for each in main.complements if not each.nominal}
    if not participle.alongside or participle.subject or main.verb in {"be", NO_VERB}:
        return False
    if main.verb in {"leave", "exit"} or (main.verb in TRAVEL and particles & {"out", "off"}):
        return participle.verb in _CARRYING
    is_placed = any(each.nominal for each in participle.complements)
    return participle.verb in _POSTURES and is_placed and main.verb not in TRAVEL
