"""Plans one text's sentences in turn, and can take any of them back."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ...vocabulary.referents import Memory, Note, Refusal, Surroundings
from ...vocabulary.things import NOTHING
from ...world.messages import Level
from ...world.spans import CAMERA
from .beats import Beat, BeatState, Thread
from .conditions import awaited
from .grammar import parse_sentence
from .meanings import Channel, Part, Planner
from .moves import Move
from .reading import ASIDE_VERB, UNREAD, aside_note
from .syntax import Clause, Line, Recalled, Sentence, Story
from .tagging import Vocabulary
from .words import sentences_in, with_a_stop, words_in

RECENT_TALK = 3  # beats


@dataclass
class Findings:
    world: Surroundings
    """As the story leaves it."""
    notes: dict[Line, list[Note]] = field(default_factory=dict)
    found: dict[Line, list[str]] = field(default_factory=dict)
    """The names of what each line refers to."""
    refused: set[Line] = field(default_factory=set)
    moves: list[tuple[Line, Move]] = field(default_factory=list)
    """Of every part that was planned, in the order of each text."""
    handled: set[int] = field(default_factory=set)
    slid: set[int] = field(default_factory=set)
    sat_on: set[int] = field(default_factory=set)


@dataclass
class _Planned:
    """One beat."""

    line: Line
    notes: list[Note] = field(default_factory=list)
    found: list[int] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    is_refused: bool = False
    refusal: Refusal | None = None
    """One that could not be read has none."""


class Checkpoint(NamedTuple):
    world: dict[str, Any]
    sentences: int
    beats: int
    uses: int
    recalled: Recalled


class RunThrough:
    def __init__(
        self,
        story: Story,
        planner: Planner,
        vocabulary: Vocabulary,
        uses: list[tuple[int, str, int]],
    ) -> None:
        """It fills in the sentences of an empty story."""
        self.world, self._story, self._planner = planner.world, story, planner
        self._vocabulary, self._uses = vocabulary, uses
        self._thread = Thread(story, uses)
        self._planned: list[_Planned] = []
        self._recalled = Recalled()
        self._line, self._cue = Line(story.source, 0), ""

    def checkpoint(self) -> Checkpoint:
        counts = len(self._story.sentences), len(self._planned), len(self._uses)
        return Checkpoint(self.world.snapshot(), *counts, self._recalled)

    def go_back(self, checkpoint: Checkpoint) -> None:
        self.world.restore(checkpoint.world)
        del self._story.sentences[checkpoint.sentences :], self._uses[checkpoint.uses :]
        del self._thread.beats[checkpoint.beats :], self._planned[checkpoint.beats :]
        self._recalled = checkpoint.recalled

    def add(self, sentence: Sentence) -> Refusal | None:
        """Returns why it cannot be acted, if it cannot."""
        sentence, first = sentence._replace(recalled=self._recalled), len(self._planned)
        self._recalled = Recalled()
        self._story.sentences.append(sentence)
        self._thread.append(sentence)
        self._planned += [self._plan(beat) for beat in self._thread.beats[first:]]
        return next((each.refusal for each in self._planned[first:] if each.refusal), None)

    def leans_on_what_was_recalled(self, start: Checkpoint) -> bool:
        """Whether the sentence added since means something else without what was passed over."""
        if not start.recalled.mentions:
            return False
        sentence, found = self._story.sentences[start.sentences], []
        for recalled in (Recalled(), start.recalled):
            self.go_back(start._replace(recalled=recalled))
            self.add(sentence)
            found.append([each.found for each in self._planned[start.beats :]])
        return found[0] != found[1]

    def begin_reading(self, line: Line, cue: str) -> None:
        """The first sentence that is acted from now on takes the cue."""
        self._line, self._cue = line, cue

    def memory(self) -> Memory:
        memory = self._thread.memory_after(len(self._planned), self._recalled)
        own = [self.world.index[name] for name in [self._story.owner] if name in self.world.index]
        return replace(memory, subjects=list(self._recalled.subjects) or own or memory.subjects)

    def talk(self) -> str:
        return " ".join(beat.clause.quote or "" for beat in self._thread.beats[-RECENT_TALK:])

    def knows(self, verb: str) -> bool:
        return self._vocabulary.is_verb(words_in(verb), 0)

    def recall(self, subjects: list[int], things: list[int]) -> None:
        """Have pronouns know of what is spoken of and not acted. No things is one not found."""
        before = self._recalled
        mentions = (*before.mentions, tuple(things))
        self._recalled = Recalled(tuple(subjects) or before.subjects, mentions)

    def act(self, sentence: str, alongside: bool, on_the_spot: bool) -> str:
        """Returns the sentence as it is taken, or raises a Refusal and changes nothing."""
        text = f"{self._cue} {sentence}".strip()
        clauses = self._parsed(text)
        if on_the_spot and any(map(self._takes_the_body, clauses)):
            raise Refusal(f"'{sentence}' goes nowhere. Say where to.")
        if alongside and self._may_overlap(clauses[0]):
            text = f"Meanwhile, {sentence}"
            clauses = self._parsed(text)
        start = self.checkpoint()
        if refusal := self.add(Sentence(self._line, clauses)):
            self.go_back(start)
            raise refusal
        self._cue = ""
        return with_a_stop(text)

    def report(self, findings: Findings) -> None:
        for each in self._planned:
            findings.notes.setdefault(each.line, []).extend(each.notes)
            names = [self.world.things[thing].name for thing in each.found if thing != NOTHING]
            names = [*findings.found.get(each.line, []), *names]
            findings.found[each.line] = list(dict.fromkeys(names))
            findings.refused |= {each.line} if each.is_refused else set()
            for part in each.parts:
                findings.moves += [(each.line, move) for move in part.moves]
                findings.handled |= part.handled
                findings.slid |= {move.target for move in part.moves if move.slides}
                findings.sat_on |= {move.target for move in part.moves if move.sits}

    def _parsed(self, text: str) -> tuple[Clause, ...]:
        words = [
            word for each in sentences_in(words_in(text), self._vocabulary.names) for word in each
        ]
        return parse_sentence(text, words, self._vocabulary)

    def _takes_the_body(self, clause: Clause) -> bool:
        return self._planner.channel_of(clause) == Channel.BODY

    def _may_overlap(self, clause: Clause) -> bool:
        """With the sentence before. One character's two uses of a channel would wait anyway."""
        before = self._thread.beats[-1]
        if before.number != before.opens or not (clause.subject and before.clause.subject):
            return False
        if clause.subject.text != before.clause.subject.text:
            return True
        channels = [self._planner.channel_of(each) for each in (before.clause, clause)]
        return channels[0] != channels[1] and before.clause.verb not in {"sit", "stand"}

    def _plan(self, beat: Beat) -> _Planned:
        planned = _Planned(beat.line)
        if beat.state != BeatState.WAITING:
            return planned
        try:
            self._plan_parts(beat, planned)
        except Refusal as refusal:
            planned.notes.append(Note(Level.WARNING, str(refusal)))
            planned.is_refused, planned.refusal = True, refusal
        if planned.is_refused:
            self._thread.abandon(beat)
        beat.subjects = [actor for actor in beat.subjects if actor != NOTHING]
        self.world.claimed_by[:] = NOTHING
        return planned

    def _plan_parts(self, beat: Beat, planned: _Planned) -> None:
        clause, memory = beat.clause, self._thread.memory_for(beat)
        if clause.cue.when:
            asker = (memory.subjects or [NOTHING])[0]
            planned.found += awaited(clause.cue.when, self.world, memory, asker).about
        planned.is_refused = clause.verb == UNREAD
        if clause.verb == ASIDE_VERB:
            planned.notes.append(aside_note(clause))
        elif clause.verb not in {CAMERA, UNREAD}:
            beat.subjects, notes = self._planner.subjects(clause, memory, self._thread.owner)
            planned.notes += notes
            planned.found += beat.subjects
            for actor in beat.subjects:
                part = self._planner.part(clause, memory, actor)
                planned.parts.append(part)
                planned.notes += part.notes
                planned.found += part.found
            beat.mentions = memory.since_start()
