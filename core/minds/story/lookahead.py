"""How much talk lies ahead of each character, before a direction involves it again."""

from bisect import bisect_left
from collections.abc import Iterable

import numpy as np

from ...orders.view import View
from ...world.clock import STEP
from ...world.feelings import SPEECH_PACES
from ...world.phones import seconds_to_say
from ...world.spans import CAMERA
from .beats import Beat, BeatState, Thread
from .meanings import Channel, Planner
from .reading import ASIDE_VERB, UNREAD
from .syntax import Line


def least_seconds(words: str) -> float:
    """In the quickest mood, so that nobody is caught away from a mark."""
    return seconds_to_say(words) / float(SPEECH_PACES.max())


class _Outline:
    """Of one text."""

    def __init__(self, thread: Thread, planner: Planner, found: dict[Line, list[str]]) -> None:
        self.beats, index = thread.beats, planner.world.index
        spoken = [0.0 if b.begins_with else least_seconds(b.clause.quote or "") for b in self.beats]
        self._starts = np.cumsum([0.0, *spoken])
        self.moves = [beat.number for beat in self.beats if _needs_people_in_place(beat, planner)]
        self.things = {
            k: [index[name] for name in found.get(self.beats[k].line, ())] for k in self.moves
        }
        self.moves_of: dict[int, list[int]] = {}
        for number in self.moves:
            for thing in self.things[number]:
                self.moves_of.setdefault(thing, []).append(number)
        self.first_open = thread.first_open

    def next_of(self, numbers: list[int]) -> int:
        """The first that is not over, or else one past the last beat."""
        later = numbers[bisect_left(numbers, self.first_open()) :]
        return next((k for k in later if self.beats[k].state != BeatState.OVER), len(self.beats))

    def seconds_until(self, number: int, speaking_for: float) -> float:
        if number == len(self.beats):
            return np.inf
        beat, first = self.beats[number], self.first_open()
        if beat.state != BeatState.WAITING or beat.clause.cue.is_timed or beat.timing:
            return 0.0
        last = beat.number if beat.begins_with is None else beat.begins_with
        if last <= first:
            return 0.0
        return float(self._starts[last] - self._starts[first + 1]) + speaking_for


class Lookahead:
    def __init__(
        self, threads: Iterable[Thread], planner: Planner, found: dict[Line, list[str]]
    ) -> None:
        """`found` is what a rehearsal has found each line to refer to."""
        self._outlines = [_Outline(thread, planner, found) for thread in threads]

    def seconds_until_needed(self, actor: int, view: View) -> float:
        own = ((each, each.moves_of.get(actor, [])) for each in self._outlines)
        return min(
            each.seconds_until(each.next_of(moves), _still_speaking(view)) for each, moves in own
        )

    def seconds_until_a_move(self, view: View) -> float:
        """Anyone's."""
        speaking_for = _still_speaking(view)
        return min(
            each.seconds_until(each.next_of(each.moves), speaking_for) for each in self._outlines
        )

    def things_next_needed(self, actor: int, within: float) -> list[int]:
        """By the next direction that involves someone, if that is due in so many seconds."""
        nexts = [(each, each.next_of(each.moves_of.get(actor, []))) for each in self._outlines]
        due = [each.things[k] for each, k in nexts if each.seconds_until(k, 0) < within]
        return [thing for things in due for thing in things]

    def things_wanted_before(self, actor: int) -> set[int]:
        """By any direction, until the next that involves someone."""
        wanted = set[int]()
        for each in self._outlines:
            first, last = each.first_open(), each.next_of(each.moves_of.get(actor, []))
            wanted.update(*(each.things[k] for k in each.moves if first <= k <= last))
        return wanted


def _needs_people_in_place(beat: Beat, planner: Planner) -> bool:
    clause = beat.clause
    if clause.cue.when or clause.until:
        return True
    if clause.verb in {CAMERA, UNREAD, ASIDE_VERB} or (clause.verb == "wait" and not clause.parts):
        return False
    is_a_chat = clause.verb == "talk" and clause.quote is None
    return is_a_chat or planner.channel_of(clause) == Channel.BODY


def _still_speaking(view: View) -> float:
    """With the breath after it, which counts for a step."""
    speeches = view.log.speeches
    return max(speeches[-1].end - view.step, 1) * STEP if speeches else STEP
