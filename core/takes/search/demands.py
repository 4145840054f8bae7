"""What must happen in a take: a story's condition, and when it is to hold."""

import re
from enum import Enum
from typing import NamedTuple

import numpy as np

from ...minds.story import parse_english_condition
from ...vocabulary.percepts import Condition
from ...world.arrays import Floats, Mask
from ...world.messages import OffbookError
from ...world.stage import Stage

MOST_DEMANDS, LONGEST_DEMAND = 20, 300
_TIMED = re.compile(
    r"\b(by|before|at|on|after|until) frame (-?\d{1,7})\b|\b(?:at|by) the (end)\b", re.I
)
_HABIT = re.compile(r"\b(never|always)\b", re.I)


class Habit(Enum):
    EVER = "ever"
    NEVER = "never"
    ALWAYS = "always"


class Demand(NamedTuple):
    words: str
    condition: Condition
    habit: Habit
    first: float
    last: float
    """The frames between which it is judged."""

    def merit(self, holds: Mask, frames: Floats) -> tuple[bool, float]:
        """Whether it is met, and from 0 to 1 how well, or how nearly."""
        inside = (frames >= self.first) & (frames <= self.last)
        if not inside.any():  # it falls between two of the frames that are judged
            inside[np.abs(frames - min(self.last, frames[-1])).argmin()] = True
        if self.habit == Habit.EVER:
            is_met = bool(holds[inside].any())
            # Of two that miss a frame, the one that gets there at all is nearer.
            return is_met, 1.0 if is_met else float(holds.mean()) / 2
        good = holds[inside] == (self.habit == Habit.ALWAYS)
        return bool(good.all()), float(good.mean())


def read_demands(text: str, stage: Stage) -> tuple[Demand, ...]:
    """One to a line, or with semicolons between. The Stage must have every object as a target."""
    lines = [line.strip(" .\t") for line in re.split(r"[;\r\n]", text)]
    lines = [line for line in lines if line]
    if not 0 < len(lines) <= MOST_DEMANDS or max(map(len, lines)) > LONGEST_DEMAND:
        raise OffbookError(
            f"Say what must happen in 1 to {MOST_DEMANDS} sentences of up to {LONGEST_DEMAND} "
            'characters, such as "Mia is in the kitchen by frame 200".'
        )
    return tuple(_demand(line, stage) for line in lines)


def _demand(words: str, stage: Stage) -> Demand:
    first, last, clock = -np.inf, np.inf, stage.clock
    for relation, number, is_end in _TIMED.findall(words):
        frame, relation = clock.last_frame if is_end else int(number), relation.lower()
        if not clock.first_frame <= frame <= clock.last_frame:
            raise OffbookError(
                f"In '{words}', frame {frame} is outside the shot, which runs from "
                f"{clock.first_frame} to {clock.last_frame}. Change one or the other."
            )
        first = first if relation in {"by", "before", "until"} else frame
        last = last if relation == "after" else frame
    habits = _HABIT.findall(words)
    if len(habits) > 1:
        raise OffbookError(f"'{words}' has more than one never or always. Make it two sentences.")
    state = " ".join(_HABIT.sub(" ", _TIMED.sub(" ", words)).strip(" ,").split())
    if not any(letter.isalpha() for letter in state):
        raise OffbookError(f"'{words}' does not say what must happen. Name someone, and a state.")
    habit = Habit(habits[0].lower()) if habits else Habit.EVER
    return Demand(words, parse_english_condition(state, stage.semantics), habit, first, last)
