"""Goes through a story without acting it, to find its reading, its problems and its referents.

A sentence that cannot be acted as it stands is read as prose, in the scene as it is by then.
"""

import re
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from ...english import is_a_noun
from ...orders.view import View
from ...vocabulary.nouns import Nouns, squashed, words_of
from ...vocabulary.pronouns import TITLES, guess_pronoun
from ...vocabulary.referents import Note, Surroundings
from ...vocabulary.referents.phrases import Lacking, Misplaced, Refusal, Unmet
from ...world.messages import Level, Message
from ...world.semantics import Semantics, Sort
from .binding import SceneBinding
from .header import header_problems
from .meanings import Planner
from .prose.interpreting import Interpreter, Reading
from .prose.masking import Known
from .prose.table import Table, built_in_table
from .reading import UNREAD, cue_and_rest, vocabulary_of
from .run_through import Checkpoint, Findings, RunThrough
from .syntax import Clause, Line, Script, Sentence, Story
from .tagging import is_keyword
from .words import with_a_stop

MOST_LEFT_OUT = 60  # characters of one phrase, in a message
_SPEAKER = re.compile(r"\s*\{?([^:{}\"]{1,60}?)\}?\s*:")


@dataclass
class Rehearsal(Findings):
    script: Script = field(default_factory=Script)
    """As it is acted, with each sentence of prose replaced by its reading."""
    messages: list[Message] = field(default_factory=list)
    readings: dict[Line, Reading] = field(default_factory=dict)
    """Of the whole of each line that has some prose."""


def rehearse(script: Script, semantics: Semantics, now: View | None = None) -> Rehearsal:
    """From the start, or from where a simulation has got to.

    Texts that run side by side take turns. Whether there is a way to walk is left to a bake.
    """
    rehearsal = Rehearsal(Surroundings(semantics, Nouns(script.kinds)))
    if now:
        SceneBinding(now, rehearsal.world).catch_up()
    rehearsal.messages = header_problems(script, rehearsal.world)
    uses: list[tuple[int, str, int]] = []
    readers = [_Reader(script, story, rehearsal.world, uses) for story in script.stories]
    for sentences in zip_longest(*(story.sentences for story in script.stories)):
        for reader, sentence in zip(readers, sentences, strict=True):
            if sentence is not None:
                reader.read(sentence)
    rehearsal.script = replace(script, stories=[reader.finish(rehearsal) for reader in readers])
    rehearsal.messages += [each for story in rehearsal.script.stories for each in story.problems]
    rehearsal.messages = sorted(
        dict.fromkeys(rehearsal.messages), key=lambda message: (message.source, message.line)
    )
    return rehearsal


class _Reader:
    """Of one text."""

    def __init__(
        self, script: Script, story: Story, world: Surroundings, uses: list[tuple[int, str, int]]
    ) -> None:
        self._story = replace(story, sentences=[], problems=list(story.problems))
        self._vocabulary = vocabulary_of(script, world.things)
        planner = Planner(world, script.definitions)
        self._run = RunThrough(self._story, planner, self._vocabulary, uses)
        cast = [each.name for each in world.things if each.sort >= Sort.CHARACTER]
        self._cast = _by_what_they_are_called(cast)
        table = Table(script.senses, built_in_table())
        self._interpreter = Interpreter(
            self._run, table, Known(self._cast, world.names.kinds, table)
        )
        self._defined = script.definitions
        self._is_alone = len(script.stories) == 1
        self._lines: dict[Line, Reading] = {}
        self._prose: set[Line] = set()

    def read(self, sentence: Sentence) -> None:
        run, whole = self._run, self._lines.setdefault(sentence.line, Reading())
        start = run.checkpoint()
        refusal = run.add(sentence)
        is_prose = bool(refusal or sentence.problem or run.leans_on_what_was_recalled(start))
        # Someone who types where a thing is means it. A script's set is only a guess.
        standing = Unmet if sentence.is_direction else (Unmet, Misplaced)
        is_prose &= bool(sentence.text) and not isinstance(refusal, standing)
        is_prose &= not any(clause.verb in self._defined for clause in sentence.clauses)
        reading = self._as_prose(sentence, start, refusal) if is_prose else None
        if reading:
            self._prose.add(sentence.line)
            self._story.problems += [self._message(sentence.line, each) for each in reading.notes]
        elif is_prose:
            run.go_back(start)
            run.add(sentence)
        if sentence.problem and not reading:
            problem = Note(Level.WARNING, sentence.problem)
            self._story.problems.append(self._message(sentence.line, problem))
        whole.sentences += reading.sentences if reading else [with_a_stop(sentence.text)]
        whole.left_out += reading.left_out if reading else []
        whole.notes += reading.notes if reading else []

    def finish(self, rehearsal: Rehearsal) -> Story:
        self._run.report(rehearsal)
        for line in self._lines:
            notes = rehearsal.notes.get(line, [])
            rehearsal.messages += [self._message(line, note) for note in notes]
        for line in sorted(self._prose):
            reading = rehearsal.readings[line] = self._lines[line]
            if reading.sentences or not reading.notes:
                self._story.problems.append(self._message(line, _told(reading)))
        return self._story

    def _as_prose(
        self, sentence: Sentence, start: Checkpoint, refusal: Refusal | None
    ) -> Reading | None:
        """None if that makes no more of it than its own words do."""
        run, why = self._run, str(refusal or sentence.problem)
        run.go_back(start)
        cue, text = "", sentence.text
        if not sentence.is_direction:
            cue, text = cue_and_rest(text, self._vocabulary)
        if (speaker := _SPEAKER.match(text)) and squashed(speaker[1]) in self._cast:
            who = [run.world.index[self._cast[squashed(speaker[1])]]]
            run.recall(who, who)
            text = text[speaker.end() :]
        run.begin_reading(sentence.line, cue)
        reading = self._interpreter.read(text)
        is_flawed = any(note.level != Level.INFO for note in reading.notes)
        # Among several texts, the order of events is too unsure to give up on the typed words.
        is_no_better = not (self._is_alone and refusal and reading.sentences)
        # The phrase book takes `her arms` and `a step` for things that the set should have.
        is_no_better &= not (self._is_alone and isinstance(refusal, Lacking))
        if is_flawed and is_no_better and not sentence.problem:
            return None
        may_be_spoken = speaker and not sentence.is_direction and text.lstrip()[:1].isupper()
        if may_be_spoken and not reading.sentences:  # `Mia: Good morning.`
            return None
        if not reading.has_spoken and (quote := next(filter(None, _quotes(sentence)), None)):
            run.add(Sentence(sentence.line, (Clause(UNREAD, quote=quote),)))
            is_a_speech = not is_flawed and not {*'"\u201c'}.isdisjoint(sentence.text)
            reading.notes += [Note(Level.WARNING, why)] * is_a_speech
        if isinstance(refusal, Misplaced) and reading.left_out and not is_flawed:
            reading.notes.append(Note(Level.WARNING, why))
        return reading

    def _message(self, line: Line, note: Note) -> Message:
        return line.message(note.level, note.text, self._story.owner)


def _by_what_they_are_called(cast: list[str]) -> dict[str, str]:
    """`Tom Baker.002` is also `Tom Baker`, and `Tom` or `Baker` if nobody else is."""
    called: dict[str, set[str]] = {}
    for name in cast:
        words = words_of(name)
        short = [word for word in words if word not in TITLES and not is_keyword(word)]
        short = [word for word in short if guess_pronoun(word) or not is_a_noun(word)]
        for key in ("".join(words), *short):
            called.setdefault(key, set()).add(name)
    alone = {key: min(names) for key, names in called.items() if key and len(names) == 1}
    return alone | {squashed(name): name for name in cast}


def _quotes(sentence: Sentence) -> list[str | None]:
    return [clause.quote for clause in sentence.clauses]


def _told(reading: Reading) -> Note:
    if not reading.sentences:
        return Note(Level.INFO, "there is nothing to act in it, so it is passed over.")
    left_out = [each[:MOST_LEFT_OUT] for each in reading.left_out]
    rest = f" Left out: {'; '.join(left_out)}." if left_out else ""
    return Note(Level.INFO, f"it is read as: {' '.join(reading.sentences)}{rest}")
