"""One character with a program: it senses, plans when it must, and carries the plan out."""

from collections import deque
from copy import copy, deepcopy
from typing import Any

from ...orders.arbitration import Rank
from ...orders.order import Status
from ...vocabulary.percepts import Moment
from ...world.arrays import Ints
from ...world.clock import STEP
from ...world.intentions import declared
from ...world.messages import Level, Message, OffbookError
from ...world.stage import THINK_EVERY
from ...world.take import Decision
from .briefing import Briefing
from .doing import NO_INTENTION, Doer, Refusal, Task
from .knowledge import Sighting, sighting
from .language import Action, Reasoner, Value, show
from .language.memory import State
from .senses import Senses
from .terrain import girth
from .words import JOURNEYS, Misuse

MIND = "program"
REPLAN = "Replan"
TRY_AGAIN_AFTER = 0.5  # seconds with nothing to do, unless something happens
LOG_BELIEFS_EVERY = 0.5  # seconds
MOST_LOGGED = 24  # of a plan's actions, of fluents, and of things


class Thinker:
    def __init__(self, briefing: Briefing, senses: Senses) -> None:
        self.briefing, self.senses, self.row = briefing, senses, senses.knowledge.row
        self.doer = Doer(senses)
        self._reasoner: Reasoner = briefing.reasoner(senses)
        self._state = self._reasoner.start
        self._plan: deque[Action] = deque()
        self._task: Task | None = None
        self._may_plan_at = 0.0
        self._thought_at = self._now
        self._trouble = ""
        self._logged: Decision | None = None
        self._intention = NO_INTENTION

    def __deepcopy__(self, memo: dict[int, object]) -> "Thinker":
        twin = memo[id(self)] = copy(self)
        plain = {name: each for name, each in vars(self).items() if each is not self._reasoner}
        vars(twin).update(deepcopy(plain, memo))
        twin._reasoner = self._reasoner.with_senses(twin.senses.by_name())
        return twin

    @property
    def _now(self) -> float:
        return self.senses.view.now

    def notice(self, moment: Moment, seen: Ints) -> None:
        """Let time pass, and take in what is in view."""
        senses, name = self.senses, self.senses.cast.name
        senses.advance(moment)
        spotted, lost = senses.knowledge.look(moment, seen)
        senses.map.look_round(senses.knowledge.sightings[self.row].position, moment.now)
        self._happen("tick", moment.now - self._thought_at)
        self._thought_at = moment.now
        for event, entities in (("spotted", spotted), ("lost", lost)):
            for entity in entities:
                self._happen(event, name(entity))
        if spotted:
            self._may_plan_at = min(self._may_plan_at, moment.now)

    def hear(self, caller: int, word: str, told: dict[int, Sighting]) -> None:
        for entity, news in told.items():
            self.senses.knowledge.learn(entity, news)
        self.senses.knowledge.calls[caller, word] = self._now
        self._happen("heard", self.senses.cast.name(caller), word)

    def cue(self, name: str) -> None:
        self._happen("cue", name)

    def act(self, thinks: bool) -> None:
        """At every step. It has just looked about if it `thinks`."""
        self.doer.end_gesture_if_due()
        had = self._task
        if self._task:
            self._follow_up(self._task)
        is_due = self._now + STEP / 2 >= self._may_plan_at
        if (thinks and self._is_outdated()) if self._task else is_due:
            self._think()
        is_overruled = self.senses.view.arbiter.holder[self.row] > Rank.PROGRAM
        self.declare(NO_INTENTION if is_overruled else self.doer.intention)
        if thinks or self._task is not had:
            self._log()

    def declare(self, intention: tuple[str, str]) -> None:
        if intention != self._intention:
            self._intention, view = intention, self.senses.view
            view.log.add(declared(view.step, self.row, *intention))

    def _is_outdated(self) -> bool:
        return self._reasoner.has(REPLAN) and bool(self._reasoner.value(self._state, REPLAN))

    def _happen(self, event: str, *arguments: Value) -> None:
        action = Action(event, arguments)
        if event in self.briefing.heeded and not self._reasoner.obstacle(self._state, action):
            self._state = self._reasoner.after(self._state, action)

    def take_stock(self) -> tuple[Reasoner, State]:
        """Sense, as it does before each plan. Returns what it plans with, and from where."""
        senses = self.senses
        senses.plans += 1
        if senses.moment.step != senses.view.step:
            senses.advance(senses.view.moment())
            senses.knowledge.sightings[self.row] = sighting(senses.moment, self.row)
        self._happen("sense")
        self._reasoner.forget_all_but(self._state)
        return self._reasoner, self._state

    def _think(self) -> None:
        (reasoner, state), briefing = self.take_stock(), self.briefing
        outcome = reasoner.plan(state, budget=briefing.budget, breadth=briefing.shortest)
        self._plan, self._task, self._trouble = deque(outcome.plan or ()), None, outcome.why
        self.doer.intention = NO_INTENTION
        if outcome.plan is None:
            self._warn(outcome.why, outcome.place.line if outcome.place else 0)
        self._carry_on()
        self._may_plan_at = self._now + (THINK_EVERY * STEP if self._task else TRY_AGAIN_AFTER)
        if not self._task:
            self.doer.let_go()

    def _follow_up(self, task: Task) -> None:
        following = next(
            (each.name for each in self._plan if each.name in self.briefing.actions), ""
        )
        status = self.doer.status(task, goes_on=following in JOURNEYS)
        if status == Status.DONE:
            self._state, self._task = self._reasoner.after(self._state, task.action), None
            self._carry_on()
        elif status == Status.FAILED:
            self._fail(task.action, "it could not get there, or lost sight of it")

    def _carry_on(self) -> None:
        """Up to the next action that takes time. An action's effects come once it is done."""
        while self._plan and not self._task:
            action = self._plan.popleft()
            try:
                if obstacle := self._reasoner.obstacle(self._state, action):
                    raise Refusal(obstacle)
                if self.briefing.actions.get(action.name) == len(action.arguments):
                    self._task = self.doer.begin(action)
            except Refusal as refusal:
                return self._fail(action, str(refusal))
            except Misuse as misuse:
                raise self._misused(action, misuse) from None
            if not self._task:
                self._state = self._reasoner.after(self._state, action)
        return None

    def _fail(self, action: Action, reason: str) -> None:
        self._plan.clear()
        self._task, self._trouble = None, f"{show(action, 1)} failed: {reason}."
        self._happen("failed", action)

    def _misused(self, action: Action, misuse: Misuse) -> OffbookError:
        program, name = self._reasoner.program, self.senses.view.name(self.row)
        uses = (node for proc in program.procedures for node in proc.walk())
        place = next((node.place for node in uses if node.value == action.name), None)
        where = f"{program.source}, line {place.line}" if place else program.source
        text = f"{where}: {name} cannot do {show(action, 2)}. Give {action.name} {misuse}"
        text += "" if text.endswith((".", "?")) else "."
        return OffbookError(text, name, source=program.source, line=place.line if place else 0)

    def _warn(self, why: str, line: int) -> None:
        view, source = self.senses.view, self._reasoner.program.source
        name, frame = view.name(self.row), view.stage.clock.frame_by(self._now)
        text = f'{name} has no plan from "{source}" on frame {frame}, so its goals and table '
        text += f"take over. {' '.join(why.splitlines()).removeprefix('There is no plan. ')}"
        message = Message(Level.WARNING, text, name, frame, None, source, line)
        view.log.say(("no plan", self.row), message)

    def _log(self) -> None:
        view, last = self.senses.view, self._logged
        choice = show(self._task.action, 1) if self._task else ""
        plan = [show(action, 1) for action in list(self._plan)[:MOST_LOGGED]]
        is_same = last is not None and (last.choice, last.reasons["then"]) == (choice, plan)
        if last and is_same and (view.step - last.step) * STEP < LOG_BELIEFS_EVERY:
            return
        reasons = {
            "program": self._reasoner.program.source,
            "then": plan,
            "trouble": self._trouble,
            "plans": self.senses.plans,
            "fluents": self._reasoner.beliefs(self._state, 1)[:MOST_LOGGED],
            "things": self._things_known(),
            "bounds": self._bounds(),
            "explored": round(self.senses.map.area),
        }
        if not (last and is_same and reasons == last.reasons):
            self._logged = Decision(view.step, self.row, MIND, choice, reasons)
            view.log.add(self._logged)

    def _bounds(self) -> list[list[Any]]:
        """For each character that it knows of: its radius, and how fast its whereabouts widen."""
        senses, bodies = self.senses, len(self.senses.view.bodies)
        known = [e for e in senses.knowledge.sightings if e != self.row and e < bodies]
        return [
            [name, round(girth(senses.view, entity), 2), round(senses.top_speed(name), 2)]
            for entity in known[:MOST_LOGGED]
            for name in [senses.cast.name(entity)]
        ]

    def _things_known(self) -> list[list[Any]]:
        """Each one's name, its place, and the second at which it was last seen, or None if now."""
        knowledge, cast = self.senses.knowledge, self.senses.cast
        known = [e for e in knowledge.sightings if e != self.row and not cast.is_mark[e]]
        known.sort(key=lambda entity: not cast.may_move[entity])
        return [
            [
                cast.name(entity),
                [round(part, 1) for part in knowledge.sightings[entity].position],
                None if entity in knowledge.in_view else round(knowledge.last_seen(entity), 2),
            ]
            for entity in known[:MOST_LOGGED]
        ]
