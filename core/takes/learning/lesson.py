"""From what was observed to a table's text, and how well that agrees with the program."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ...minds.behavior.choosing import scores_of
from ...minds.behavior.labels import Setting
from ...minds.behavior.reading import read_table
from ...minds.behavior.sheet import Row, Sheet, write_sheet
from ...world.arrays import Floats, Mask
from ...world.messages import Level, Message, OffbookError
from ...world.work import Work
from .deeds import CHASE, FLEE, GO_TO, STILL, TAKE_COVER, Deed
from .noticing import percepts_in
from .rules import Rule, fit_rules, holding, weights_of
from .trials import Observations

HELD_OUT_EVERY = 4  # trials
FEWEST_TRIALS, MOST_TRIALS = HELD_OUT_EVERY, 1000
LEAST_DURATION = "0.5"  # seconds: a program changes its mind sooner than a table usually does
POOR = 0.5  # agreement
SELDOM = 0.05  # of the moments


class Lesson(NamedTuple):
    text: str
    agreement: float
    """The share of the held-out moments at which the table's choice matches the program's."""
    baseline: float
    """The same for always taking the one best action."""
    report: str
    warnings: list[Message]


def lesson_from(trials: Iterable[Observations], name: str) -> Work[Lesson]:
    """The same whatever order the trials came in. `name` is the character's."""
    trials = sorted(trials, key=lambda trial: trial.seed)
    is_taught = np.arange(len(trials)) % HELD_OUT_EVERY != HELD_OUT_EVERY - 1
    taught = np.repeat(is_taught, [len(trial.deeds) for trial in trials])
    if taught.all() or not taught.any():
        raise OffbookError(
            f"{name}'s program was in charge too seldom to learn from. Bake, and see in Plan and "
            "Beliefs why it has no plan, or remove the story that comes before it.",
            name,
        )
    labels, held = _percepts(trials, taught)
    deeds, merit = _deeds(trials)
    rules = yield from fit_rules(held[taught], merit[taught])
    eaten = {word for trial in trials for word in trial.eaten}
    used = list(dict.fromkeys(rule.action for rule in reversed(rules)))
    sheet = _sheet(rules, labels, {action: deeds[action] for action in used}, eaten)

    # It is the text that is judged, as the table's mind will read it.
    scores = scores_of(holding(rules, held[~taught]), read_table(write_sheet(sheet)).weights)
    matches = merit[~taught] > 0
    chosen = np.array(used)[scores.argmax(axis=1)]
    agreement = float(matches[np.arange(len(matches)), chosen].mean())
    baseline = float(matches[:, (merit[taught] > 0).sum(axis=0).argmax()].mean())
    tests = len(trials) // HELD_OUT_EVERY
    report = (
        f"It agrees with {name}'s program {agreement:.0%} of the time, in {tests} "
        f"trial{'s' * (tests > 1)} that it did not learn from. One action alone gets {baseline:.0%}"
    )
    sheet.rows.append(Row(f"# {report}.", []))
    warnings = _warnings(trials, name, agreement, baseline)
    return Lesson(write_sheet(sheet), agreement, baseline, report, warnings)


def _percepts(trials: Sequence[Observations], taught: Mask) -> tuple[list[str], Mask]:
    """Those that tell moments apart, and their opposites, with when each holds."""
    moments = [moment for trial in trials for moment in trial.noticed]
    noticed = {
        words: np.array([moment.get(words, np.nan) for moment in moments]) for words in moments[0]
    }
    percepts = percepts_in(noticed, taught)
    telling = {words: held for words, held in percepts.items() if 0 < held[taught].mean() < 1}
    telling |= {f"not {words}": ~held for words, held in telling.items()}
    return list(telling), np.array([*telling.values()], dtype=bool).reshape(-1, len(moments)).T


def _deeds(trials: Sequence[Observations]) -> tuple[list[Deed], Floats]:
    """Every action that ever matched, and by moment how well."""
    moments = [moment for trial in trials for moment in trial.deeds]
    deeds = sorted({Deed(STILL), *(deed for moment in moments for deed in moment)})
    return deeds, np.array([[moment.get(deed, 0.0) for deed in deeds] for moment in moments])


def _sheet(rules: list[Rule], labels: list[str], deeds: dict[int, Deed], eaten: set[str]) -> Sheet:
    rows = [
        Row(
            " and ".join(labels[percept] for percept in rule.percepts) or "always",
            [str(weight) if action == rule.action else "" for action in deeds],
        )
        for rule, weight in zip(rules, weights_of(rules), strict=True)
    ]
    own = list(deeds.values())
    settings = {
        Setting.STYLE: [deed.style for deed in own],
        Setting.TARGET: [deed.target for deed in own],
        Setting.SPEED: [_speed(deed) for deed in own],
        Setting.ANIMATION: [deed.clip for deed in own],
        Setting.CONSUMES: [
            deed.target * (deed.target in eaten and deed.style in (CHASE, GO_TO)) for deed in own
        ],
        Setting.LEAST_DURATION: [LEAST_DURATION] * len(own),
    }
    rows += [Row(setting.value, cells) for setting, cells in settings.items() if any(cells)]
    return Sheet(_names(own), rows)


def _speed(deed: Deed) -> str:
    return "run" if deed.runs else "walk" * (deed.style in (FLEE, TAKE_COVER))


def _names(deeds: list[Deed]) -> list[str]:
    """Short, and numbered where two would be alike."""
    names, had = [], Counter[str]()
    for deed in deeds:
        name = deed.clip or ("wait" if deed.style == STILL else deed.style)
        name = ("run to" if deed.runs and name == GO_TO else name).title()
        had[name] += 1
        names.append(name if had[name] == 1 else f"{name} {had[name]}")
    return names


def _warnings(
    trials: Sequence[Observations], name: str, agreement: float, baseline: float
) -> list[Message]:
    moments = sum(len(trial.deeds) for trial in trials)
    unsaid = sum((trial.unsaid for trial in trials), Counter[str]())
    texts = [
        f'{name} spends {count / moments:.0%} of its time on "{verb}", which a table cannot do. '
        "Keep the program for those who must."
        for verb, count in unsaid.most_common()
        if count > SELDOM * moments
    ]
    if agreement < POOR:
        texts.append(
            f"The table agrees with {name}'s program only {agreement:.0%} of the time. The program "
            "may rely on what it remembers or plans. Try more trials, or edit the table."
        )
    messages = [Message(Level.WARNING, text, name) for text in texts]
    if POOR <= agreement <= baseline + SELDOM < 1:
        text = (
            f"The table agrees with {name}'s program little more than its best action would alone."
        )
        messages.append(Message(Level.INFO, f"{text} Its other rules may not matter.", name))
    return messages
