"""Reads one sentence of prose: for each clause, the first wording that the cast can act."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Protocol

from ....english import verb_of
from ....vocabulary.referents import Memory, Note, Refusal, Surroundings
from ....vocabulary.things import NOTHING
from ....world.messages import Level
from .. import lexicon
from ..feeling_words import FEELING_WORDS, plainest_word
from . import problems
from .acts import acts_in
from .carrying import with_what_is_carried
from .chunking import Complement, Nominal
from .factuality import TRAVEL, Factuality
from .masking import Known
from .predicates import NO_VERB, Predicate, predicates_in
from .referring import BODY, Referrer
from .requests import is_compliance, order_in
from .rewording import Wording, manner_of, measure_of, sentence_of, wordings
from .segments import DENIALS
from .table import ANY_VERB, NO_MOTION, WITHOUT_A_VERB, Table

MOST_WORDINGS = 24  # tried for one clause
_GOING = {*TRAVEL, "exit", "leave"} - {"step"}
_AIMLESS = {"exit", "exit quickly", "pace"}
_ARRIVING = {"enter", "come", "return", "appear", "reappear", "arrive"}


class TextSoFar(Protocol):
    """A rehearsal of the sentences before, on which wordings can be tried."""

    world: Surroundings

    def memory(self) -> Memory: ...

    def talk(self) -> str: ...

    def knows(self, verb: str) -> bool: ...

    def recall(self, subjects: list[int], things: list[int]) -> None: ...

    def act(self, sentence: str, alongside: bool, on_the_spot: bool) -> str: ...


@dataclass
class Reading:
    sentences: list[str] = field(default_factory=list)
    """In phrase-book words."""
    left_out: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    has_spoken: bool = False
    last_felt: tuple[list[int], int] | None = None
    """Who was last given a feeling, and how many sentences there were then."""

    def warn(self, text: str) -> None:
        self.notes += [Note(Level.WARNING, text)] if text else []


class Interpreter:
    def __init__(self, text: TextSoFar, table: Table, known: Known) -> None:
        self._text, self._table, self._known = text, table, known
        self._reading = Reading()
        self._gone: tuple[list[int], Wording] = [], Wording("")
        """Who last went somewhere, and how, for `followed by`."""
        self._asked: tuple[Predicate, str] | None = None
        """The last words of `motions him to sit`, and the talk up to then."""

    def read(self, sentence: str) -> Reading:
        self._reading = Reading()
        for predicates in predicates_in(sentence, self._known):
            shared = None
            for predicate in with_what_is_carried(predicates):
                subject = predicate.subject or shared
                shared = shared if predicate.is_aside else subject
                for act in acts_in(_with_subject(predicate, subject)):
                    self._read(act)
        return self._reading

    def _read(self, predicate: Predicate) -> None:
        actors, word = self._actors(predicate), predicate.written.lower()
        if not actors:
            self._reading.warn(problems.why_nobody(predicate, self._table, self._referrer()))
            self._pass_over(predicate, [])
        elif word in {"followed", "accompanied"} and (followers := self._followers(predicate)):
            self._follow(predicate, actors, followers)
        elif predicate.factuality == Factuality.DESCRIBES:
            self._asked = (predicate, self._text.talk()) if predicate.is_purpose else self._asked
            self._pass_over(predicate, actors)
        elif predicate.factuality == Factuality.UNDERGONE:  # `is startled`, `is convulsed`
            state = replace(predicate, verb=f"be {word}", adverbs=(word, *predicate.adverbs))
            if self._act(state, actors):
                self._feel_or_pass_over(state, actors)
        elif is_compliance(predicate) and (request := self._request(actors)):
            self._read(replace(request, subject=predicate.subject, factuality=Factuality.HAPPENS))
        elif refusal := self._act(predicate, actors):
            is_harmless = self._is_harmless(predicate)
            self._reading.warn("" if is_harmless else str(refusal))
            (self._feel_or_pass_over if is_harmless else self._pass_over)(predicate, actors)

    def _request(self, actors: list[int]) -> Predicate | None:
        """Each is complied with once."""
        talk, asked, self._asked = self._text.talk().strip(), self._asked, None
        if asked and talk in asked[1]:
            found = [replace(asked[0], is_purpose=False)]
        else:
            referrer = self._referrer(actors)
            speaker = referrer.last_person()
            order = order_in(talk, "me" if speaker == NOTHING else referrer.named([speaker]).words)
            found = [each for own in predicates_in(order, self._known) for each in own]
        return found[0] if len(found) == 1 and not is_compliance(found[0]) else None

    def _referrer(self, actors: Sequence[int] = (), arrives: bool = False) -> Referrer:
        text, memory = self._text, self._text.memory()
        memory = replace(memory, subjects=list(actors) or memory.subjects)
        return Referrer(text.world, memory, text.talk(), [*actors, NOTHING][0], arrives)

    def _actors(self, predicate: Predicate) -> list[int]:
        cast = self._text.world.cast
        if predicate.subject is None or predicate.subject.head in {"himself", "herself"}:
            return self._text.memory().subjects or (cast if len(cast) == 1 else [])
        is_inwards = any(each.preposition in {"in", "back"} for each in predicate.complements[:1])
        arrives = predicate.verb in _ARRIVING or (predicate.verb in _GOING and is_inwards)
        referrer = self._referrer(arrives=arrives)
        excepted = referrer.people_after("except", predicate.complements)
        return [who for who in referrer.people(predicate.subject) if who not in excepted]

    def _is_harmless(self, predicate: Predicate) -> bool:
        """Whether nothing would be seen to be missing without it."""
        is_tried = predicate.factuality == Factuality.ATTEMPTED
        is_a_gait = "go" in dict(self._table.synonyms_of(predicate.verb, has_an_object=False))
        return (
            predicate.is_tentative
            or (predicate.verb == NO_VERB and not _tells_of_a_limb(predicate))
            or (is_tried and self._table.is_a_state(predicate.verb))
            or (is_a_gait and predicate.alongside and not predicate.complements)
        )

    def _act(self, predicate: Predicate, actors: list[int]) -> Refusal | None:
        referrer, verb = self._referrer(actors), predicate.verb or WITHOUT_A_VERB
        is_known = verb in self._table or self._text.knows(verb)
        if predicate.factuality == Factuality.ATTEMPTED:
            verb, is_known = f"try to {verb}", True
        elif not is_known and verb_of(verb):
            verb = ANY_VERB
        refused: dict[Wording, Refusal] = {}  # the table's, which rule out the less likely
        found = wordings(replace(predicate, verb=verb), self._table, referrer)
        for wording in found[:MOST_WORDINGS]:
            if wording.words == NO_MOTION:
                return problems.no_such_sense(predicate)
            try:
                if all(map(wording.is_as_likely_as, refused)):
                    self._take(predicate, actors, wording, referrer)
                    return None
            except Refusal as refusal:
                refused |= {} if wording.is_literal else {wording: refusal}
        if not is_known:
            return problems.no_such_verb(predicate, self._table)
        return problems.why_not(predicate, referrer, list(refused.values()))

    def _take(
        self, predicate: Predicate, actors: list[int], wording: Wording, referrer: Referrer
    ) -> None:
        reading = self._reading
        if not wording.words or _adds_nothing(predicate, wording, bool(reading.sentences)):
            self._feel_or_pass_over(predicate, actors)
            return
        goes = wording.words.split()[0] in _GOING
        company = referrer.people_after("with", wording.left_out) if goes else []
        left_out = [
            each.text for each in wording.left_out if not company or each.preposition != "with"
        ]
        measure = self._perform_measured(predicate, actors + company, wording)
        left_out += [word for word in predicate.adverbs if word not in manner_of(predicate.adverbs)]
        reading.left_out += [words for words in left_out if words != measure]
        reading.has_spoken |= predicate.quote is not None and wording.words.startswith("say ")
        reading.warn(wording.doubt)
        if goes:
            self._gone = actors + company, wording

    def _perform_measured(self, predicate: Predicate, actors: list[int], wording: Wording) -> str:
        """Returns `twice` or the like, if the wording could take it."""
        if measure := measure_of(predicate):
            with suppress(Refusal):
                self._perform(
                    predicate, actors, wording._replace(words=f"{wording.words} {measure}")
                )
                return measure
        self._perform(predicate, actors, wording)
        return ""

    def _perform(self, predicate: Predicate, actors: list[int], wording: Wording) -> None:
        sentence = sentence_of(wording, predicate.adverbs, self._referrer(actors), actors)
        alongside = predicate.alongside and bool(self._reading.sentences)
        self._reading.sentences.append(self._text.act(sentence, alongside, wording.loses_a_goal))

    def _followers(self, predicate: Predicate) -> list[int]:
        referrer = self._referrer(arrives=self._gone[1].words.startswith("enter"))
        return referrer.people_after("by", predicate.complements)

    def _follow(self, predicate: Predicate, leaders: list[int], followers: list[int]) -> None:
        """`Followed by Tom` has him go the way that the last did."""
        gone, how = self._gone
        if leaders[0] not in gone:
            how = Wording(f"follow {self._referrer().named(leaders[:1]).words}")
        how = how._replace(words=how.words.partition(", then ")[0])
        try:
            self._perform(replace(predicate, alongside=True), followers, how)
            self._gone = leaders + followers, how
        except Refusal as refusal:
            self._reading.warn(str(refusal))
            self._reading.left_out.append(predicate.text)

    def _feel_or_pass_over(self, predicate: Predicate, actors: list[int]) -> None:
        """`Sternly` and `is rather startled` name a feeling, if nothing else."""
        feeling = manner_of(predicate.adverbs)[0]
        # A second feeling straight after the first would wipe it out before it was seen.
        is_second = self._reading.last_felt == (actors, len(self._reading.sentences))
        if feeling and DENIALS.isdisjoint(predicate.adverbs) and not is_second:
            wording = Wording(f"be {plainest_word(FEELING_WORDS[feeling])}")
            with suppress(Refusal):
                self._perform(replace(predicate, adverbs=(), alongside=False), actors, wording)
                self._reading.last_felt = actors, len(self._reading.sentences)
                return
        self._pass_over(predicate, actors)

    def _pass_over(self, predicate: Predicate, actors: list[int]) -> None:
        """Later pronouns may still mean what it speaks of."""
        self._reading.left_out.append(predicate.text)
        referrer = self._referrer(actors)
        spoken_of = [Complement("", predicate.subject)] * (not actors) + [*predicate.complements]
        if len(actors) == 1 and not predicate.is_aside:
            self._text.recall(actors, actors)
        for each in reversed(spoken_of):
            found = each.nominal and referrer.referent(each.nominal)
            if found and found.things:
                self._text.recall([], list(found.things[:1]))
            elif actors and _is_an_object(each) and predicate.factuality == Factuality.HAPPENS:
                self._text.recall([], [])


def _with_subject(predicate: Predicate, subject: Nominal | None) -> Predicate:
    """A part of a body is carried on to `and rests on it`, but not to `and sits down`."""
    is_a_part = subject is not None and subject.head in BODY
    is_placed = any(each.preposition and each.nominal for each in predicate.complements)
    return predicate if is_a_part and not is_placed else replace(predicate, subject=subject)


def _adds_nothing(predicate: Predicate, wording: Wording, is_second: bool) -> bool:
    """The first verb of `goes over and sits`, or the second of `goes out, swaggering`."""
    ways = {each.text for each in predicate.complements}
    if predicate.leads_on and predicate.verb in {"go", "come", "cross", "walk", "run", "turn"}:
        return ways <= {"over", "across"} and (predicate.verb != "turn" or not ways)
    if predicate.leads_on and predicate.verb == "make":  # `a motion as if to rise`
        return wording.words == "gesticulate"
    is_a_manner = predicate.alongside and is_second and not ways
    return (is_a_manner or predicate.is_purpose) and wording.words in _AIMLESS


def _tells_of_a_limb(predicate: Predicate) -> bool:
    heads = {each.nominal.head for each in predicate.complements if each.nominal}
    return not heads.isdisjoint(
        {"hand", "hands", "arm", "arms", "head", "finger", "fingers", "fist"}
    )


def _is_an_object(complement: Complement) -> bool:
    """That a later `it` might mean."""
    head = complement.nominal.head if complement.nominal else "it"
    return not complement.preposition and head not in {*lexicon.PRONOUNS, *BODY}
