"""A story's clauses as beats, each of which knows what it must wait for."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum

from ...vocabulary.referents import Memory
from ...world.beats import Timing
from ...world.spans import CAMERA
from .syntax import Clause, Line, Recalled, Sentence, Story

REMEMBERED = 20  # beats, for pronouns


class BeatState(IntEnum):
    WAITING = 0
    PLAYING = 1
    OVER = 2


@dataclass(eq=False)
class Beat:
    line: Line
    clause: Clause
    number: int
    opens: int
    """The number of its sentence's first beat."""
    begins_with: int | None
    """The beat whose start it waits for. With None, it waits for others to end."""
    recalled: Recalled
    key: str = ""
    """Its words, and how often they have come before, so that edits to other lines leave it be."""
    timing: Timing | None = None
    """What a note asks of it."""
    ended_at: int = -1
    state: BeatState = BeatState.WAITING
    stands_by: bool = False
    """Its sentence waits for something that only a later line can do, so those go ahead."""
    subjects: list[int] = field(default_factory=list)
    mentions: list[list[int]] = field(default_factory=list)


class Thread:
    """One text, part way through."""

    def __init__(self, story: Story, uses: list[tuple[int, str, int]]) -> None:
        self.owner, self._uses = story.owner, uses
        self.beats: list[Beat] = []
        self._first_open = 0
        self.rewrite(story)

    def rewrite(self, story: Story) -> None:
        """Take up a text that has changed. What has begun stays as it was."""
        begun = [beat for beat in self.beats if beat.state != BeatState.WAITING]
        openings = sorted({beat.opens for beat in self.beats})
        kept = openings.index(begun[-1].opens) + 1 if begun else 0
        del self.beats[[*openings, len(self.beats)][kept] :]
        for sentence in story.sentences[kept:]:
            self.append(sentence)
        self._first_open = 0
        self._timed = [beat.number for beat in self.beats if beat.clause.cue.is_timed]
        said: Counter[str] = Counter()
        for beat in self.beats:
            words = " ".join(re.findall(r"\w+", beat.clause.text.casefold()))
            beat.key = f"{self.owner}|{words}|{said[words]}"
            said[words] += 1

    def unfinished(self) -> list[Beat]:
        return [beat for beat in self.beats[self.first_open() :] if beat.state != BeatState.OVER]

    @property
    def is_over(self) -> bool:
        return self.first_open() == len(self.beats)

    def reached(self) -> Iterator[Beat]:
        """The waiting beats whose turn has come. Beginning one may bring on the next.

        Past a long run of waiting beats, only one with a time of its own can be reached.
        """
        number = self.first_open()
        for start in (number, *self._timed):
            number, waiting = max(number, start), 0
            while number < len(self.beats) and waiting <= REMEMBERED:
                beat, number = self.beats[number], number + 1
                if beat.state == BeatState.WAITING and self._is_reached(beat):
                    yield beat
                holds_up = beat.state == BeatState.WAITING and not self.beats[beat.opens].stands_by
                waiting = waiting + 1 if holds_up else 0

    def first_open(self) -> int:
        beats = self.beats
        while self._first_open < len(beats) and beats[self._first_open].state == BeatState.OVER:
            self._first_open += 1
        return self._first_open

    def _is_reached(self, beat: Beat) -> bool:
        """Whether all that comes before it is far enough on. Its own cue may still hold it."""
        if beat.begins_with is not None:
            return self.beats[beat.begins_with].state != BeatState.WAITING
        return all(self._is_passed(each, beat) for each in self._awaited_by(beat, self._first_open))

    def cue_for(self, beat: Beat) -> Beat | None:
        """The one whose start or end let it go ahead."""
        if beat.begins_with is not None:
            return self.beats[beat.begins_with]
        acted = [each for each in self._awaited_by(beat, 0) if each.subjects]
        return max(reversed(acted), key=lambda each: each.ended_at, default=None)

    def _awaited_by(self, beat: Beat, first: int) -> list[Beat]:
        is_timed = beat.clause.cue.is_timed
        return self.beats[
            beat.opens if is_timed or beat.number > beat.opens else first : beat.number
        ]

    def _is_passed(self, earlier: Beat, beat: Beat) -> bool:
        if beat.timing and earlier.key in beat.timing.overlaps:
            return earlier.state != BeatState.WAITING
        stands_by = self.beats[earlier.opens].stands_by and earlier.opens != beat.opens
        return earlier.state == BeatState.OVER or stands_by

    def memory_for(self, beat: Beat) -> Memory:
        """Pronouns look back through the text, whatever order its lines were acted in."""
        memory = self.memory_after(beat.number, beat.recalled)
        carries_on = beat.number > beat.opens or beat.clause.subject or not self.owner
        return memory if carries_on else replace(memory, subjects=[])

    def memory_after(self, count: int, recalled: Recalled) -> Memory:
        """Of so many beats, and then of what was only spoken of."""
        before = self.beats[max(count - REMEMBERED, 0) : count]
        subjects = next((each.subjects for each in reversed(before) if each.subjects), [])
        mentions = [group for each in before for group in each.mentions]
        everything = [*mentions, *map(list, recalled.mentions)]
        return Memory(self._uses, everything, list(recalled.subjects) or subjects, len(mentions))

    def abandon(self, beat: Beat) -> None:
        """The rest of its sentence depended on it, and so might a later `it`."""
        beat.mentions = [*beat.mentions, []]
        for later in self.beats[beat.number :]:
            if later.opens == beat.opens and (later is beat or later.state == BeatState.WAITING):
                later.state = BeatState.OVER

    def append(self, sentence: Sentence) -> None:
        opens = len(self.beats)
        acted = [beat.opens for beat in self.beats[-REMEMBERED:] if beat.clause.verb != CAMERA]
        for number, clause in enumerate(sentence.clauses, start=opens):
            overlaps = clause.cue.meanwhile or clause.cue.when
            if number > opens:
                begins_with = number - 1 if clause.alongside or clause.cue.meanwhile else None
            else:
                begins_with = acted[-1] if acted and overlaps else None
            recalled = sentence.recalled if number == opens else Recalled()
            self.beats.append(Beat(sentence.line, clause, number, opens, begins_with, recalled))
