"""A character's goals as its notes would have them, and what its beats call them."""

from collections import Counter
from dataclasses import replace

from ...world.beats import NO_LEG, Pin, Timing
from ...world.stage import Character, Goal, Stage
from .kinds import kind_of


def keys_of(stage: Stage, character: Character) -> list[str]:
    """For each goal: what it does, and how often that has come before."""
    keys, listed = [], Counter[str]()
    for goal in character.goals:
        targets = [stage.targets[index].identity for index in goal.targets]
        words = f"{character.identity}|{goal.kind} {goal.action} {goal.style} {targets}"
        keys.append(f"{words}|{listed[words]}")
        listed[words] += 1
    return keys


def label_of(stage: Stage, goal: Goal) -> str:
    name = goal.style or kind_of(goal).name
    return " ".join([name, *(stage.targets[index].name for index in goal.targets[:1])])


def with_notes(stage: Stage, character: Character) -> Character:
    pins = {pin.beat: pin for pin in stage.pins}
    if not (pins or character.delay):
        return character
    goals, free_from = list[Goal](), None
    for goal, key in zip(character.goals, keys_of(stage, character), strict=True):
        pin = pins.get(key, Pin(0, key))
        goal = _delayed(goal, character.delay, is_first=not goals)
        if free_from is not None and goal.start is None:
            goal = replace(goal, start=free_from, is_pinned=True)
        goal = _retimed(goal, pin.timing) if pin.timing else goal
        goals.append(replace(goal, blocking=pin.blocking_of(0)))
        timing = pin.timing
        free_from = timing.start + timing.length if timing and timing.length else None
    return replace(character, goals=tuple(goals))


def _delayed(goal: Goal, seconds: float, is_first: bool) -> Goal:
    if not seconds:
        return goal
    start = (goal.start or 0.0) + seconds if is_first or goal.start is not None else None
    return replace(goal, start=start, arrive=None if goal.arrive is None else goal.arrive + seconds)


def _retimed(goal: Goal, timing: Timing) -> Goal:
    goal, kind = replace(goal, start=timing.start, is_pinned=True), kind_of(goal)
    if timing.length is None:
        return goal
    if kind.yields or (goal.duration and not kind.verb.interaction):
        return replace(goal, duration=timing.length)
    if timing.leg == NO_LEG:
        return goal
    return replace(goal, arrive=timing.start + timing.length - timing.tail, speed=0.0)
