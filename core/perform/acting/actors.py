"""One humanoid's acting as it is worked out: first the trunk, then the legs, then the arms."""

import math

import numpy as np

from ...acting import ACTIONS
from ...acting.action import Meeting
from ...acting.keyframes import ON_ITS_BACK, OPEN, Shape
from ...world.arrays import FLAT, UP, Floats, flat_distance, unit, unit_and_length
from ...world.smoothing import dilated, smoothed
from ...world.stretches import as_slice, runs
from ..posture import Posture
from ..rotations import LEFT, compose, inverse, rotate
from .arms import Arms, Effector
from .effectors import effectors_of, part_within_reach, sided
from .fingers import finger_turns
from .joints import OUTWARD, Joints
from .leaning import AFOOT, KNEES_APART, OF_THE_BACK, SEATED, Freedom, Leaner, leans_to_meet
from .playing import Playing
from .stooping import shortfall, stoop_to_reach
from .trunk import LOW, Trunk, bent, grounded

FURTHEST_PARTNER = 4.0  # arms; a note may have moved it away
HEADS_PASS = 0.08  # arms of overhang, with which two heads still go side by side
BY_THE_KNEES = 0.6  # arms before the chest of one who sits or kneels
LEAST_GAP = 0.3  # of a meeting's own, however high or low the hand must go
IN_PLACE = 0.95  # the weight from which a hand is taken to be where it is going
STOOPS_EARLY, STOOP_EASE = 8, 3.0  # steps
DEEPEST_BOW, BOWS_FULLY_AT = 38.0, 0.6  # degrees, for a partner so many legs shorter
DEEPEST_CROUCH = 0.62  # legs
LIFT_EASE = 2.0  # steps
TIPTOE, HEELS_UP, LOOKS_UP = 0.055, 24.0, 14.0  # legs, and degrees

Reach = tuple[slice, int, list[Effector]]
"""Some steps, a side, and where that hand goes."""


class Actor:
    def __init__(
        self, base: Joints, score: list[Playing], standing: Floats, is_keyed: bool
    ) -> None:
        """One who `is_keyed` stays as it is, and is only there for the others to meet."""
        self.base, self.score, self.is_keyed = base, [] if is_keyed else score, is_keyed
        self.trunk, self.joints = Trunk.at_rest(standing * (not is_keyed)), base
        for playing in self.score:
            self.trunk.add(playing, base)
        self.reaches: list[Reach] = []
        """For props, which come before all else."""
        self._partners: dict[Playing, Actor] = {}
        self._arms: Arms | None = None
        self._armless = base

    def bend(self) -> None:
        """Call whenever the trunk has changed."""
        if not self.is_keyed:
            self.joints = self._armless = bent(self.base, self.trunk)

    def freedoms(self, step: int) -> tuple[Freedom, ...]:
        """How it can bend, as it is placed."""
        if self.is_keyed or self.trunk.hips[step, 0] < ON_ITS_BACK:
            return ()
        if self.trunk.is_afoot(step):
            return AFOOT
        return SEATED if self.trunk.seated[step] else OF_THE_BACK

    def find_partners(self, actors: dict[int, "Actor"]) -> None:
        for playing in self.score:
            act, steps = playing.act, playing.steps
            if act.partner is None or (other := actors.get(act.partner)) is None:
                continue
            apart = flat_distance(self.base.ground[steps], other.base.ground[steps]).min()
            if apart < FURTHEST_PARTNER * max(
                self.base.build.arm_length, other.base.build.arm_length
            ):
                self._partners[playing] = other
                meeting = ACTIONS[act.action].meeting
                if act.part and not (meeting and meeting.slack is not None):
                    part = part_within_reach(
                        act.part, self.joints.during(steps), other.joints.during(steps)
                    )
                    playing.act = act._replace(part=part)
            else:
                playing.act = act._replace(part="")

    def step_up_to_partners(self) -> None:
        for playing, other in self._partners.items():
            meeting = ACTIONS[playing.act.action].meeting
            if meeting and not playing.act.is_reaction:
                same = (
                    each
                    for each in other.score
                    if each.act.is_reaction and each.act.start == playing.act.start
                )
                _meet(meeting, {self: playing, other: next(same, None)})

    def stoop_for_hands(self) -> None:
        """Once for each act or grasp, as far as its furthest point needs."""
        for playing in self.score:
            action = ACTIONS.get(playing.act.action)
            is_level = action and action.meeting and action.meeting.slack is not None
            if not is_level and any(hand.reaches_out for own in playing.hands for hand in own):
                self._stoop_for(
                    [self._reach(playing, side, only_outward=True) for side in range(2)]
                )
        for steps, side, effectors in self.reaches:
            for effector in effectors:
                palms = np.repeat(effector.point[:, None], 2, axis=1)
                is_short = (shortfall(self.joints.during(steps), palms)[:, side] > 0) & (
                    effector.weight > IN_PLACE
                )
                for run in runs(is_short):
                    weight = np.zeros_like(effector.weight)
                    weight[as_slice(run)] = 1
                    self._stoop_for([(steps, side, [effector._replace(weight=weight)])])

    def stand(self) -> None:
        if not self.is_keyed:
            self.joints = self._armless = grounded(self.base, self.trunk)

    def place_hands(self) -> None:
        arms = self._arms = Arms(self._armless)
        for playing in self.score:
            for side in range(2):
                shapes: list[tuple[Shape, Floats]] = list(playing.fingers.items())
                arms.shape(playing.steps, side, shapes)
                arms.place(*self._reach(playing, side))
        for reach in self.reaches:
            arms.place(*reach)
        self.joints = arms.posed()
        for run in runs(self.trunk.sunk > LOW):
            for side in range(2):
                arms.move(as_slice(run), side, [self._off_the_floor(as_slice(run), side)])
            self.joints = arms.posed()

    def show_hands_to_partners(self) -> None:
        """So that they find its arms where they will be."""
        if self._partners:
            self.place_hands()

    def _off_the_floor(self, steps: slice, side: int) -> Effector:
        """A hand or an elbow that would go into the floor is lifted clear of it."""
        joints = self.joints.during(steps)
        build, arm = joints.build, joints.build.arms[side]
        palm, (shoulder, elbow, wrist) = joints.palms[:, side], joints.places[:, arm].swapaxes(0, 1)
        floor = joints.ground[:, 2] + self.trunk.level[steps]
        lowest = np.minimum(wrist, 2 * palm - wrist)[:, 2] - build.palm_depth
        under_elbow = elbow[:, 2] - build.landmarks["arm.L"].radius
        depths = np.maximum(floor[:, None] - np.column_stack([lowest, under_elbow]), 0)
        lift, elbow_lift = smoothed(dilated(depths, 1), 1).T
        is_in = depths.any(axis=1).astype(float)
        weight = smoothed(dilated(is_in, STOOPS_EARLY // 2), LIFT_EASE).clip(0, 1)
        facing = rotate(joints.turns[:, arm[-1]], -OUTWARD[side] * LEFT)
        outward = rotate(joints.turn("Chest"), OUTWARD[side] * LEFT)
        pole = elbow - shoulder + (UP + outward) * elbow_lift[:, None]
        return Effector(
            weight, palm + np.outer(lift, UP), facing, OPEN, unit(palm - wrist), pole=pole
        )

    def posture(self) -> Posture:
        """From its clips' pose, in the world's axes."""
        assert self._arms is not None
        build = self.base.build
        changes = compose(self.joints.turns, inverse(self.base.turns[:, : build.count]))
        turns = dict(zip(build.skeleton.slots, changes.swapaxes(0, 1), strict=False))
        for slot, turn in finger_turns(self.base, self._arms.curls, self._arms.curled).items():
            turns[slot] = compose(turns[f"Hand.{slot[-1]}"], turn)
        return Posture.of(build.skeleton, self.trunk.shift, turns)

    def _reach(self, playing: Playing, side: int, only_outward: bool = False) -> Reach:
        steps, partner = playing.steps, self._partners.get(playing)
        other = partner.joints.during(steps) if partner else None
        effectors = effectors_of(
            playing, side, self.joints.during(steps), other, self.trunk.level[steps]
        )
        own = [each for hand, each in effectors.items() if hand.reaches_out or not only_outward]
        return steps, side, own

    def _stoop_for(self, reaches: list[Reach]) -> None:
        steps = reaches[0][0]
        joints = self.joints.during(steps)
        palms, weights = np.zeros_like(joints.shoulders), np.zeros((len(joints.heading), 2))
        for _, side, effectors in reaches:
            for effector in effectors:
                palms[:, side] += effector.point * effector.weight[:, None]
                weights[:, side] += effector.weight
        used = weights > IN_PLACE
        palms = palms / np.where(used, weights, 1)[..., None]
        short = (shortfall(joints, palms) * used).max(axis=1)
        if not short.any():
            return
        worst = int(short.argmax())
        stoop = stoop_to_reach(joints, self.trunk.during(steps), worst, palms[worst], used[worst])
        needed = np.zeros(len(self.trunk.turn))
        needed[steps] = short > 0
        stoop.add_to(self.trunk, slice(None), smoothed(dilated(needed, STOOPS_EARLY), STOOP_EASE))
        self.bend()


def _meet(meeting: Meeting, pair: dict[Actor, Playing | None]) -> None:
    """The first acts. Both step up, if both are on their feet."""
    (doer, playing), (other, _) = pair.items()
    assert playing is not None
    steps = playing.steps
    closest = np.flatnonzero(playing.numbers["close"][:, 0] >= playing.numbers["close"].max())
    step = steps.start + int(closest[0] if meeting.slack is None else closest[len(closest) // 2])
    movers = {actor: own for actor, own in pair.items() if own and actor.trunk.is_afoot(step)}
    arm = min(actor.base.build.arm_length for actor in pair)
    theirs = sided(playing.act.part or meeting.landmark, 0, other.joints)
    if meeting.slack is None:
        way = _excess_gap(meeting.gap * arm, doer, other, step, playing.act.part)
    elif len(movers) < len(pair) and not other.is_keyed:
        _lean_together({doer: meeting.landmark, other: theirs}, playing, step, meeting.slack * arm)
        return
    else:
        landmarks = {doer: meeting.landmark, other: theirs}
        _level(landmarks, meeting.slack * arm, movers, step)
        here, there = (actor.joints.landmark(name)[0][step] for actor, name in landmarks.items())
        line, distance = unit_and_length((there - here) * FLAT)
        way = line * (distance - sum(_overhang(actor, name) for actor, name in landmarks.items()))
    for actor, own in movers.items():
        share = way / len(movers) * (1 if actor is doer else -1)
        actor.trunk.step_by(own.steps, share, own.numbers["close"][:, 0])
        actor.bend()


def _lean_together(landmarks: dict[Actor, str], playing: Playing, step: int, slack: float) -> None:
    """One who is on its feet first steps up to one who stays down."""
    doer, other = landmarks
    close = playing.numbers["close"][:, 0]
    for actor in landmarks:
        actor.stand()
    if other.trunk.is_afoot(step):
        way = _excess_gap(BY_THE_KNEES * other.base.build.arm_length, doer, other, step, "")
        other.trunk.step_by(playing.steps, -way, close)
    one, two = (Leaner(a.base, a.trunk, name, a.freedoms(step)) for a, name in landmarks.items())
    leans = leans_to_meet(one, two, step, slack)
    for actor, leaner, amounts in zip(landmarks, (one, two), leans, strict=True):
        leaner.lean(actor.trunk, playing.steps, np.outer(close, amounts), actor.base.heading[step])
        actor.bend()


def _overhang(actor: Actor, name: str) -> float:
    """How far a very large head stands out beyond a landmark of the trunk."""
    build, (joint, offset, *_) = actor.base.build, actor.base.build.landmarks[name]
    is_the_head = joint == build.joint("Head")
    beyond = float(build.landmarks["brow"].offset[0] - offset[0]) - HEADS_PASS * build.arm_length
    return 0.0 if is_the_head else max(beyond, 0.0)


def _excess_gap(gap: float, doer: Actor, other: Actor, step: int, part: str) -> Floats:
    """The way that the doer would have to go. A hand that goes far up or down needs less room."""
    if part:
        target = other.joints.landmark(sided(part, 0, other.joints))[0][step]
        rise = target[2] - doer.joints.shoulders[step, 0, 2]
        gap *= math.sqrt(max(1 - (rise / doer.base.build.arm_length) ** 2, LEAST_GAP**2))
    mine, theirs = (
        each.base.ground[step] if each.trunk.is_afoot(step) else each.joints.place("Chest")[step]
        for each in (doer, other)
    )
    line, distance = unit_and_length((theirs - mine) * FLAT)
    excess = float(distance) - gap - doer.base.build.depth - other.base.build.depth
    # The knees of one who is down are in the way.
    return np.asarray(
        line * (excess if other.trunk.is_afoot(step) or other.is_keyed else min(excess, 0))
    )


def _level(
    landmarks: dict[Actor, str], slack: float, movers: dict[Actor, Playing], step: int
) -> None:
    """The shorter goes on tiptoe. The taller bows, and crouches for the rest."""

    def height(actor: Actor) -> float:
        return float(actor.joints.landmark(landmarks[actor])[0][step, 2])

    shorter, taller = sorted(landmarks, key=height)
    if shorter in movers:
        own, rise = movers[shorter], TIPTOE * shorter.base.build.leg_length
        share = np.clip((height(taller) - height(shorter) - slack) / 2 / rise, 0, 1)
        share = share * own.numbers["close"][:, 0]
        shorter.trunk.shift[own.steps, 2] += rise * share
        shorter.trunk.ankles[own.steps, :, 0] += HEELS_UP * share[:, None]
        shorter.trunk.head[own.steps, 0] -= LOOKS_UP * share
        shorter.bend()
    if taller not in movers:
        return
    steps, close = movers[taller].steps, movers[taller].numbers["close"][:, 0]
    trunk, leg = taller.trunk, taller.base.build.leg_length
    excess = max(height(taller) - height(shorter) - slack, 0)
    bow = DEEPEST_BOW * np.sqrt(min(excess / leg / BOWS_FULLY_AT, 1)) * close
    trunk.hips[steps, 0] += bow / 2
    trunk.spine[steps, 0] += bow / 2
    trunk.head[steps, 0] -= bow / 4
    taller.bend()
    crouch = np.clip((height(taller) - height(shorter) - slack) / leg, 0, DEEPEST_CROUCH) * close
    trunk.shift[steps] -= np.outer(crouch * leg, UP)
    trunk.knees[steps] += KNEES_APART * crouch
    taller.bend()
