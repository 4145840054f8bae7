"""A character's program, with its parameters filled in from the scene."""

import math
import re

from ...orders.view import View
from ...vocabulary.percepts import Scope
from ...vocabulary.percepts.senses import SIGHT
from ...world.messages import Level
from .cast_list import CastList, Interests
from .language import (
    CmlError,
    Host,
    Parameter,
    ParameterKind,
    Program,
    Reasoner,
    Value,
    Vector,
    parse,
)
from .senses import Senses
from .words import ACTIONS, YIELDING

EVENTS = {"sense": 0, "tick": 1, "spotted": 1, "lost": 1, "failed": 1, "heard": 2, "cue": 1}
BUDGET, LARGEST_BUDGET = 2000, 200_000  # situations for one plan
FURTHEST_SIGHT = 500  # radii


class Briefing:
    def __init__(self, view: View, cast: CastList, row: int) -> None:
        self._view, self._cast, self._row = view, cast, row
        self.character = character = view.stage.characters[row]
        assert character.program is not None
        self._program = program = parse(character.program.body, character.program.name)
        self.interests = Interests(cast, row)
        self.landmarks: list[int] = []
        """Things that its parameters name and that stay put. It is told where they are."""
        self._given: dict[str, Value] = dict(character.program_settings)
        self._settings = {each.name: self._setting(each) for each in program.parameters}
        self.heeded = {rule.name for rule in program.occurrences if rule.name in EVENTS} | {
            head.value for rule in program.definitions for head in rule.after
        }
        for node in (node for rule in program.rules for node in rule.walk()):
            if isinstance(node.value, str) and node.value in cast.named:
                self.interests.wanted[cast.entities[node.value]] = True
        own = _own_names(program)
        self.actions = ACTIONS | {
            name: count for name, count in YIELDING.items() if name not in own
        }
        self.sight = SIGHT
        self.budget, self.shortest = BUDGET, False

    def reasoner(self, senses: Senses) -> Reasoner:
        home = Vector(self._view.bodies.position[self._row].tolist())
        constants = {**self._cast.named, "me": self._cast.name(self._row), "home": home}
        host = Host(
            self.interests, constants, senses.by_name(), self.actions, EVENTS, self._settings
        )
        reasoner = Reasoner(self._program, host)
        furthest = max(FURTHEST_SIGHT * self.character.radius, 2 * (SIGHT.range or 0))
        sight = self._number(reasoner, "sight", SIGHT.range or 0, furthest)
        view = self._number(reasoner, "fieldOfView", math.degrees(SIGHT.field_of_view or 0), 360)
        self.sight = Scope(sight, math.radians(view), hidden=True)
        self.budget = int(self._number(reasoner, "budget", BUDGET, LARGEST_BUDGET))
        self.shortest = bool(reasoner.constant("shortestPlans"))
        return reasoner

    def _number(self, reasoner: Reasoner, name: str, usual: float, most: float) -> float:
        value = reasoner.constant(name)
        if value is None:
            return usual
        if type(value) not in (int, float) or not 0 < value <= most:
            advice = f"Make it a number above 0 and no more than {most:,.0f}."
            raise CmlError(reasoner.place_of(name), f'"{name}" is out of range. {advice}')
        return float(value)

    def _setting(self, parameter: Parameter) -> Value:
        value = self._given.get(parameter.name)
        value = parameter.default if value is None or value == "" else value
        if value is None and parameter.required:
            raise self._unfit(parameter, "is not filled in. Set it in the Program panel")
        if parameter.kind == ParameterKind.GROUP:
            members = self.interests.listed(value) if value else []
            if value and not self._cast.members(value).any():
                text = f'{self.character.name}\'s {label_of(parameter)} is "{value}", and nothing '
                text += "in the scene has that name or noun. Change it in the Program panel."
                self._view.say(("nobody", parameter.name), Level.WARNING, self._row, text)
            return members
        if parameter.kind == ParameterKind.THING and value is not None:
            if value not in self._cast.named:
                remedy = "Choose an object of this scene whose Role is not Ignore or Crowd"
                raise self._unfit(parameter, f'is "{value}", which it cannot sense. {remedy}')
            entity = self._cast.entities[value]
            self.interests.wanted[entity] = True
            if not self._cast.may_move[entity]:
                self.landmarks.append(entity)
            return self._cast.named[value]
        return value

    def _unfit(self, parameter: Parameter, fault: str) -> CmlError:
        return CmlError(parameter.place, f"{self.character.name}'s {label_of(parameter)} {fault}.")


def label_of(parameter: Parameter) -> str:
    """As the panel shows it: `lookAhead` is Look Ahead."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", parameter.name)
    return " ".join(word[0].upper() + word[1:] for word in spaced.split())


def _own_names(program: Program) -> set[object]:
    """Those that it declares, and any that it uses outside its procedures."""
    declared = program.ranges + program.lists + program.constants + program.initial
    declared += program.actions + program.occurrences + program.definitions
    nodes = [node for each in declared for node in each.walk()]
    nodes += [node for each in program.procedures for node in each.head.walk()]
    names: set[object] = {node.value for node in nodes if isinstance(node.value, str)}
    return names | {each.name for each in program.parameters}
