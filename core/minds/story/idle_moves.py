"""What people do of their own accord during long talk: they shift, draw near, sit and rise.

Such a move takes only the legs, so speech goes on over it. Each is drawn by the words of one line,
and is undone before the next direction that involves the character, which so finds it on its mark.
"""

import zlib
from dataclasses import dataclass

import numpy as np

from ...orders import verbs
from ...orders.order import HOME, Order, Status
from ...vocabulary.referents.geography import PlayingArea
from ...vocabulary.referents.relations import offsets_and_gaps
from ...vocabulary.things import NOTHING
from ...world.arrays import Floats, direction_of, dot, flat_distance, unit
from ...world.chance import draw
from ...world.semantics import Sort
from . import marks
from .beats import Beat
from .dispatch import Dispatch
from .feeling import stirred_by_words
from .lookahead import Lookahead, least_seconds

ROUSED, WITHDRAWN = {"angry", "afraid", "surprised"}, {"sad", "disgusted"}
ANY_LINE, A_LONG_LINE = 0.3, 10.0  # the chance of a move at full restlessness; seconds that add 1
THE_SPEAKERS, A_SIT = 0.55, 0.5  # shares of all moves
AT_REST, SEATED_AT_LEAST = 9.0, 25.0  # seconds since it last moved, and since it sat
FOR_A_SHIFT, FOR_A_SIT, CLEAR_FLOOR = 14.0, 32.0, 4.0  # seconds of talk that must lie ahead
TO_GET_BACK, LONGEST_MOVE = 4.5, 12.0  # seconds: besides the walk; before it is given up
AMBLING = 0.75  # of its speed
A_SHIFT, FAR_APART, FURTHEST_SEAT, AT_HAND = 1.3, 2.6, 4.0, 1.0  # metres
IN_EARSHOT = 3.3  # metres
FOR_ROUSED, FOR_CALM, FOR_WITHDRAWN = 1.15, 1.8, 3.0  # metres from the other, that each would be
FACES_AWAY = -0.2  # the cosine of the angle between a seat's front and the talk


@dataclass
class _Stray:
    """One who has left the mark that the text gave it."""

    mark: Floats
    since: float
    is_returning: bool = False


class IdleMoves:
    def __init__(self) -> None:
        self._strays: dict[int, _Stray] = {}
        self._going: dict[int, float] = {}
        """By actor: the second at which it set off."""
        self._moved_at: dict[int, float] = {}

    def keep_up(self, dispatch: Dispatch, ahead: Lookahead) -> None:
        """Call at each step, before the lines are played."""
        view, binding = dispatch.view, dispatch.binding
        self._moved_at |= dict.fromkeys(dispatch.ordered, view.now)
        for actor, stray in list(self._strays.items()):
            row, left = binding.row(actor), ahead.seconds_until_needed(actor, view)
            if actor in self._going and (left <= 0 or self._is_over(dispatch, actor)):
                del self._going[actor], dispatch.ordered[actor]
                dispatch.layer.release(binding.rows[actor])
            way = flat_distance(view.bodies.position[row], stray.mark) / view.bodies.speed[row]
            if left <= 0 or (stray.is_returning and actor not in self._going):
                del self._strays[actor]
            elif left < TO_GET_BACK + way / AMBLING and not stray.is_returning:
                self._go_back(dispatch, actor)

    def stir(self, dispatch: Dispatch, ahead: Lookahead, beat: Beat, listener: int) -> None:
        """Call as a speech begins."""
        view, world, words = dispatch.view, dispatch.binding.world, beat.clause.quote or ""
        line = np.array([zlib.crc32(beat.key.encode())])
        chance, whose, which, what = draw(view.stage.seed, line, "whim", 4)[0].tolist()
        likelihood = ANY_LINE + least_seconds(words) / A_LONG_LINE + ANY_LINE * ("!" in words)
        if chance >= world.semantics.restlessness * likelihood:
            return
        speaker = beat.subjects[0]
        area = PlayingArea.round(world, speaker)
        others = marks.on_stage_with(world, area, speaker).tolist()
        if not others or world.offstage[speaker] or ahead.seconds_until_a_move(view) < CLEAR_FLOOR:
            return
        partner = listener if listener in others else others[0]
        in_turn = np.roll(sorted(others), int(which * len(others))).tolist()
        in_turn = [speaker, *in_turn] if whose < THE_SPEAKERS else [*in_turn, speaker]
        mood = stirred_by_words(view, dispatch.binding.row(speaker), words)
        feeling = mood.feeling if mood else "angry" * ("!" in words)
        for actor in (each for each in in_turn if self._is_free(dispatch, ahead, each)):
            whose_words = (partner, feeling) if actor == speaker else (speaker, "")
            if self._act_on(dispatch, ahead, area, actor, *whose_words, would_sit=what < A_SIT):
                return

    def _is_free(self, dispatch: Dispatch, ahead: Lookahead, actor: int) -> bool:
        view, world, row = dispatch.view, dispatch.binding.world, dispatch.binding.row(actor)
        if world.sort[actor] != Sort.CHARACTER or row == NOTHING or actor in dispatch.ordered:
            return False
        own = view.stage.character_at(row)
        has_a_mind = own.goals or own.table or own.program or own.story or own.track or own.part
        is_posed = dispatch.binding.is_seated(row) and actor not in self._strays
        has_rested = view.now - self._moved_at.get(actor, -AT_REST / 2) > AT_REST
        needed = np.array(ahead.things_next_needed(actor, within=FOR_A_SIT), dtype=int)
        needed = needed[(world.sort[needed] == Sort.SOLID) & (world.holder[needed] != actor)]
        is_by_one = (offsets_and_gaps(world, np.array([actor]), needed)[1] < AT_HAND).any()
        is_able = view.bodies.is_person[row] and not (has_a_mind or is_posed or is_by_one)
        return bool(
            is_able and has_rested and ahead.seconds_until_needed(actor, view) > FOR_A_SHIFT
        )

    def _act_on(
        self,
        dispatch: Dispatch,
        ahead: Lookahead,
        area: PlayingArea,
        actor: int,
        partner: int,
        feeling: str,
        would_sit: bool,
    ) -> bool:
        """Whether it has found something to do."""
        view, world, row = dispatch.view, dispatch.binding.world, dispatch.binding.row(actor)
        if dispatch.binding.is_seated(row):
            may_rise = feeling in ROUSED or (
                not would_sit and view.now - self._strays[actor].since > SEATED_AT_LEAST
            )
            if not may_rise:
                return False
        elif would_sit and not feeling and ahead.seconds_until_needed(actor, view) > FOR_A_SIT:
            seat = self._seat_for(dispatch, ahead, area, actor, partner)
            if seat != NOTHING:
                self._set_off(dispatch, actor, verbs.SIT.number, seat=seat)
                return True
        gap = (
            FOR_ROUSED if feeling in ROUSED else FOR_WITHDRAWN if feeling in WITHDRAWN else FOR_CALM
        )
        amiss = np.abs(flat_distance(area.points, world.centre[partner]) - gap)
        walked = flat_distance(area.points, world.centre[actor])
        is_far = flat_distance(world.centre[actor], world.centre[partner]) > FAR_APART
        amiss += np.abs(walked - A_SHIFT) * (marks.LESS_WEIGHTY if is_far else 1)
        others = world.centre[marks.on_stage_with(world, area, actor)]
        marked = [each.mark for who, each in self._strays.items() if who != actor]
        amiss += marks.discomfort(world, area, np.vstack([others, *marked]))
        point = dispatch.binding.choose_spot(
            row, tuple(marks.best_first(area.points, marks.INSISTENCE * amiss))
        )
        if point is not None:
            self._set_off(dispatch, actor, verbs.GO_TO.number, point=point)
        return point is not None

    def _seat_for(
        self, dispatch: Dispatch, ahead: Lookahead, area: PlayingArea, actor: int, partner: int
    ) -> int:
        """The nearest that is free, that faces the talk, and that no line will want meanwhile."""
        world, binding = dispatch.binding.world, dispatch.binding
        seats = np.flatnonzero(world.names.of_kind("seat") & (world.holder == NOTHING))
        seats = seats[area.holds(seats) & (binding.target[seats] >= 0)]
        sought = np.isin(
            dispatch.view.things.of_targets(binding.target[seats]),
            dispatch.view.orders.about[dispatch.view.orders.is_running],
        )
        is_free = ~(sought | np.isin(seats, [*world.seat, *ahead.things_wanted_before(actor)]))
        is_free &= ~np.isin(binding.target[seats], list(dispatch.view.stage.furniture))
        towards = unit((world.centre[partner] - world.centre[seats])[:, :2])
        is_free &= dot(towards, direction_of(world.front[seats])) > FACES_AWAY
        is_free &= flat_distance(world.centre[seats], world.centre[actor]) < FURTHEST_SEAT
        is_free &= flat_distance(world.centre[seats], world.centre[partner]) < IN_EARSHOT
        is_free &= not world.names.is_a(actor, "servant")
        return int(next(iter(world.nearest_first(seats[is_free], actor)), NOTHING))

    def _go_back(self, dispatch: Dispatch, actor: int) -> None:
        stray = self._strays[actor]
        self._set_off(dispatch, actor, verbs.GO_TO.number, point=stray.mark)
        stray.is_returning = True

    def _set_off(
        self,
        dispatch: Dispatch,
        actor: int,
        verb: int,
        seat: int = NOTHING,
        point: Floats | None = None,
    ) -> None:
        view, binding = dispatch.view, dispatch.binding
        row, target = binding.row(actor), HOME if seat == NOTHING else int(binding.target[seat])
        order = Order(verb, target, speed=AMBLING * float(view.bodies.speed[row]), is_trial=True)
        dispatch.layer.give(binding.rows[actor], order, point=np.nan if point is None else point)
        dispatch.ordered[actor], self._going[actor] = self, view.now
        self._strays.setdefault(actor, _Stray(view.bodies.position[row].copy(), 0)).since = view.now

    def _is_over(self, dispatch: Dispatch, actor: int) -> bool:
        is_slow = dispatch.view.now - self._going[actor] > LONGEST_MOVE
        return bool(is_slow or dispatch.layer.status[dispatch.binding.row(actor)] != Status.RUNNING)
