"""A Stage of open ground and a few things, on which to try a character's program."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..minds.cml.language import Parameter, ParameterKind, Program, Reasoner, Value, parse
from ..minds.cml.language.memory import State
from ..minds.cml.mind import Programs
from ..minds.cml.words import ACTIONS
from ..nav.router import Router
from ..world.arrays import Floats
from ..world.clock import Clock
from ..world.messages import OffbookError
from ..world.scenery import Part, Scenery
from ..world.spelling import nearest_spelling, noun_of, plain
from ..world.stage import Character, Shape, Stage, Target, Text
from ..world.work import finish
from .scripted import SQUARE
from .state import begin

ME = "Me"
FURTHEST = 100.0  # metres
MARGIN = 20.0  # metres of ground beyond the furthest thing
STAND_INS_AT, STAND_INS_APART = 6.0, 3.0  # metres ahead, and from one to the next
PLACE_WIDTH = 2.0  # metres
NAMING = (ParameterKind.THING, ParameterKind.GROUP)
FLAGS = {"true": True, "false": False}


class Spot(NamedTuple):
    name: str
    x: float
    y: float


def needs_a_scene(program: Program) -> bool:
    words = {node.value for rule in program.rules for node in rule.walk()}
    words -= {rule.name for rule in program.actions + program.procedures}
    return any(each.kind in NAMING for each in program.parameters) or bool(words & {*ACTIONS, "me"})


def bare_stage(text: Text, things: Sequence[Spot], given: Mapping[str, str]) -> Stage:
    """The character is at the origin, facing +X. What it must be told of gets a stand-in.

    What a Thing parameter names is a Place, and anything else is somebody standing still.
    """
    parameters = parse(text.body, text.name).parameters
    settings, spots = _settings(parameters, given), list(things)
    for each in parameters:
        if each.kind in NAMING and (each.required or settings.get(each.name)):
            name = settings.setdefault(each.name, each.name.capitalize())
            if not any(plain(name) in (plain(one.name), noun_of(one.name)) for one in things):
                spots.append(Spot(name, STAND_INS_AT, STAND_INS_APART * (len(spots) - len(things))))
    if len({ME, *(spot.name for spot in spots)}) <= len(spots):
        raise OffbookError(f'Things need names of their own, other than "{ME}". Number them.')
    placed = {settings.get(each.name) for each in parameters if each.kind == ParameterKind.THING}
    characters = [
        Character(1, ME, np.zeros(3), program=text, program_settings=tuple(settings.items()))
    ]
    targets = []
    for name, x, y in spots:
        at = np.array([x, y, 0.0])
        if name in placed:
            targets.append(Target(name, Shape.PLACE, at, at + _square(PLACE_WIDTH)))
        else:
            characters.append(Character(len(characters) + 1, name, at, noun=noun_of(name)))
    targets += [
        Target(each.name, Shape.CHARACTER, each.position, character=row, noun=each.noun)
        for row, each in enumerate(characters)
    ]
    reach = MARGIN + max((math.hypot(spot.x, spot.y) for spot in spots), default=0)
    ground = Scenery(_square(2 * reach), np.zeros(2, dtype=int), (Part("Ground"),))
    return Stage(ground, tuple(characters), tuple(targets), Clock())


def describe(stage: Stage) -> str:
    others = (each for each in stage.targets if each.name != ME)
    listed = [f"{each.name} at ({each.position[0]:g}, {each.position[1]:g})" for each in others]
    company = f", with {', '.join(listed)}" if listed else ""
    return f"The first plan of a character on open ground at (0, 0){company}."


def first_thought(stage: Stage) -> tuple[Reasoner, State]:
    view = finish(begin(stage, Router(stage.scenery))).view
    return Programs().look_about(view, 0).take_stock()


def _square(width: float) -> Floats:
    return np.dstack([(SQUARE - 0.5) * width, np.zeros((2, 3))])


def _settings(parameters: list[Parameter], given: Mapping[str, str]) -> dict[str, Value]:
    kinds = {each.name: each.kind for each in parameters}
    for name in given.keys() - kinds.keys():
        advice = nearest_spelling(name, kinds, "Take it out.")
        raise OffbookError(f'The program has no parameter "{name}".{advice}')
    return {name: _value(name, kinds[name], words) for name, words in given.items()}


def _value(name: str, kind: ParameterKind, words: str) -> Value:
    try:
        match kind:
            case ParameterKind.THING | ParameterKind.GROUP:
                return words
            case ParameterKind.FLAG:
                return FLAGS[words.lower()]
            case ParameterKind.WHOLE:
                return int(words)
        return float(words)
    except (KeyError, ValueError):
        wanted = {ParameterKind.FLAG: "true or false", ParameterKind.WHOLE: "a whole number"}
        problem = f'"{words}" cannot be the value of {name}.'
        raise OffbookError(f"{problem} Give {wanted.get(kind, 'a number')}.") from None
