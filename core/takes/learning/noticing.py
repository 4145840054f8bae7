"""All that a table could notice at a moment, and the percepts that may be made of that."""

import re
from collections.abc import Iterator
from itertools import permutations

import numpy as np

from ...vocabulary.percepts import Ask, Moment, Scope, measure, nearest
from ...world.arrays import Floats, Mask
from ...world.take import Happened
from .syllabus import Syllabus

RANGE = "\0"
"""In a percept that is noted as a distance, where its range goes."""
SHARES = np.linspace(0.1, 0.9, 9)  # of the distances that were met, at which ranges are tried
ROUND_METRES = np.outer([0.1, 1, 10, 100], [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8]).ravel()
OWN_EVENTS = (Happened.CONSUMED, Happened.ARRIVED)


def notice(moment: Moment, syllabus: Syllabus) -> dict[str, float]:
    """By the words of a percept: whether it holds, or the least range at which it would."""
    rows, sight = np.array([syllabus.row]), syllabus.sight

    def ask(percept: str, word: str, scope: Scope | None = None) -> float:
        return float(measure(Ask(percept, word, scope or Scope()), moment, rows)[0][0])

    noticed = {}
    view = f"{sight.range:.4g}, {np.degrees(sight.field_of_view or 0):.0f}"
    for word, _, is_place in syllabus.topics:
        if is_place:
            noticed[f"in({_quoted(word)})"] = ask("in", word)
        else:
            noticed[f"see({_quoted(word)}, {view})"] = ask("see", word, sight)
        noticed[f"near({_quoted(word)}, {RANGE})"] = ask("distance", word)
    for marker in dict.fromkeys(name for name, _ in moment.stage.markers if '"' not in name):
        noticed[f"after({_quoted(marker)})"] = ask("after", marker)
    for event in OWN_EVENTS:
        noticed[f"event({event})"] = ask("event", event)
    return noticed | dict(_of_others(moment, syllabus))


def _of_others(moment: Moment, syllabus: Syllabus) -> Iterator[tuple[str, float]]:
    """Where those who move are, by the places and the single landmarks that the program knows."""
    for mover, fixed in permutations(syllabus.topics, 2):
        landmarks = moment.called(fixed.word) & moment.present
        if not mover.moves or fixed.moves or np.count_nonzero(moment.called(fixed.word)) > 1:
            continue
        subjects = np.flatnonzero(moment.called(mover.word) & moment.present)
        who, where = _quoted(mover.word), _quoted(fixed.word)
        gaps = nearest(moment, subjects, landmarks, Scope())[1]
        yield f"any({who}, near({where}, {RANGE}))", float(gaps.min(initial=np.inf))
        if fixed.is_place:
            inside = measure(Ask("in", fixed.word), moment, subjects)[0]
            yield f"any({who}, in({where}))", float(inside.any())
            yield f"all({who}, in({where}))", float(inside.any() and inside.all())


def percepts_in(noticed: dict[str, Floats], taught: Mask) -> dict[str, Mask]:
    """At which moments each holds. Ranges are chosen from the `taught` moments alone."""
    percepts = {}
    for words, values in noticed.items():
        if RANGE not in words:
            percepts[words] = values != 0
        elif len(met := values[taught & np.isfinite(values)]):
            usual = np.quantile(met, SHARES)
            for metres in np.unique(ROUND_METRES[np.abs(ROUND_METRES - usual[:, None]).argmin(1)]):
                percepts[words.replace(RANGE, f"{metres:g}")] = values <= metres
    return percepts


def _quoted(word: str) -> str:
    return f'"{word}"' if re.search(r"[(),“]", word) else word
