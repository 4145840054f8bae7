"""Everything about a rig that its copies have in common, at the stand-in's size and heading."""

import secrets
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from ...core.perform.library.cleaning import cleaned
from ...core.perform.library.reference import ReferenceMotion
from ...core.perform.matching.database import build_database
from ...core.world.arrays import Floats
from ...core.world.clips import (
    CYCLES_ALOFT,
    FLY,
    GAITS,
    IDLE,
    RUN,
    SWIM,
    WALK,
    Clip,
    ClipSet,
)
from ...core.world.interactions import SIT, SIT_DOWN
from ...core.world.tracks import Locomotion
from .. import actions
from ..cast.keying import is_as_built
from ..cast.timing import TAG, stretch
from . import gaits
from .bearings import choose_gaits, find_bearings
from .body import Body
from .borrowing import Loan, built_in_loans
from .cache import RigCache
from .captures import stored_capture
from .cleaning import clean
from .controls import Controls
from .creatures import creature_controls
from .gaits import Cycle, Space
from .humanoids import Humanoid, find_humanoid, record
from .keying import in_rotation_modes
from .library import Library
from .motion import (
    BaseValue,
    Motion,
    base_values,
    ends_as_it_starts,
    frame_span,
    harmonise,
    read_motion,
)
from .parts import Channel
from .skeleton_map import Found, bones_of, main_armature
from .sources import Source
from .stand_in import StandIn, stand_in

MOST_KEPT = 48
LONGEST_SITTING_DOWN = 2.0  # seconds
Motions = dict[str, Callable[[], Motion]]
_kept: dict["StudyKey", "Study"] = {}
"""By all that a rig and its clips contain. They point to nothing in the file."""


class StudyKey(NamedTuple):
    rig: Hashable
    clips: Hashable


class Chosen(NamedTuple):
    """What a character is to play."""

    sources: dict[str, list[Source]]
    """By purpose."""
    speeds: dict[str, float]
    matched: list[list[Source]]
    """All its idles, walks, runs, starts, stops and turns, if it has any of the last three."""
    library: Library
    fps: float


@dataclass(frozen=True, eq=False)
class Study:
    clip_set: ClipSet
    body: Body
    space: Space
    motions: Motions  # by purpose; read only when they are played
    borrowed: tuple[str, ...]  # from the built-in person
    locomotion: Locomotion  # what its clips suggest
    found: Found | None = None
    humanoid: Humanoid | None = None
    controls: Controls | None = None
    watched: Floats | None = None  # (levels, phases, nodes, 3, 4): what the controls watch
    base: BaseValue = Channel.identity
    prepared: dict[Any, Any] = field(default_factory=dict)  # for the bake to share among copies
    identity: str = field(default_factory=secrets.token_hex)  # until the rig is measured anew


def study_rig(
    parts: list[Any], matrix: Any, chosen: Chosen, key: StudyKey, shared: RigCache
) -> Study:
    """A rig is measured once for as long as Blender is open, unless it or its clips change."""
    base = cache(base_values(parts))
    own: Motions = {
        purpose: cache(partial(_read, sources, purpose, parts, matrix, base, chosen.fps))
        for purpose, sources in chosen.sources.items()
    }
    study = _kept.pop(key, None)
    if study is None:
        clips = {p: _shared_clip(p, chosen, shared) for p in chosen.sources}
        study = _measure(parts, matrix, chosen, clips, own, base)
    _kept[key] = study
    for old in list(_kept)[:-MOST_KEPT]:
        del _kept[old]
    return replace(study, motions=own | study.motions, base=base, prepared={})


def kept_humanoid(rig_key: Hashable) -> Humanoid | None:
    """From any study of the rig, whatever clips it had then."""
    return next((study.humanoid for key, study in _kept.items() if key.rig == rig_key), None)


def forget_studies() -> None:
    _kept.clear()


def studies_kept() -> set[StudyKey]:
    return set(_kept)


def _measure(
    parts: list[Any],
    matrix: Any,
    chosen: Chosen,
    clips: dict[str, Clip],
    own: Motions,
    base: BaseValue,
) -> Study:
    fps, locomotion = chosen.fps, _locomotion_of(set(own))
    armature, found, humanoid = main_armature(parts), None, None
    with stand_in(parts, matrix) as rig:
        if armature is not None:
            gait = next((own[purpose]().looped() for purpose in GAITS if purpose in own), None)
            found, humanoid = find_humanoid(rig, armature, parts.index(armature), gait, base)
        walker = humanoid if Locomotion.WALK in locomotion else None
        loans = _loans(chosen, clips.get(SIT)) if walker else {}
        clips |= {purpose: loan.clip for purpose, loan in loans.items()}
        lent: Motions = {
            p: cache(partial(_lent, walker, loan, fps)) for p, loan in loans.items() if walker
        }
        database = build_database(_captures(rig, parts, walker, chosen, base)) if walker else None
        study = _measure_gaits(rig, own | lent, clips, chosen, walker, base)
    borrowed = tuple(p for p, loan in loans.items() if loan is built_in_loans().get(p))
    return replace(
        study,
        clip_set=replace(study.clip_set, database=database),
        motions=lent | study.motions,
        borrowed=borrowed,
        locomotion=locomotion,
        found=found,
        humanoid=humanoid,
    )


def _measure_gaits(
    rig: StandIn,
    motions: Motions,
    clips: dict[str, Clip],
    chosen: Chosen,
    humanoid: Humanoid | None,
    base: BaseValue,
) -> Study:
    own_gaits, on_foot = choose_gaits(motions), WALK in motions or RUN in motions
    ready = zip(own_gaits, harmonise(list(own_gaits.values()), (), base), strict=True)
    cycles = {purpose: gaits.play_on_the_spot(rig, motion) for purpose, motion in ready}
    feet, body, space = find_bearings(rig, cycles, on_foot, IDLE in motions, humanoid)
    for purpose in cycles:
        cycle, speed = cycles[purpose], 0.0
        duration = cycle.motion.frames / chosen.fps
        if purpose != IDLE:
            cycle = gaits.measure_stride(rig, cycle, feet, space)
            speed = chosen.speeds.get(purpose) or cycle.stride / duration
            # With nothing to go by, a cycle is taken to cover the body's larger measure.
            guess = max(body.height, 2 * body.radius)
            cycles[purpose] = replace(cycle, stride=speed * duration or guess)
        clips[purpose] = Clip(purpose, duration, True, speed, cycle.left_contact)
    looped: Motions = {purpose: partial(_itself, cycle.motion) for purpose, cycle in cycles.items()}
    in_order = tuple(sorted(clips.values(), key=_layer))
    study = Study(ClipSet(in_order), body, space, looped, (), Locomotion.WALK)
    if not cycles:
        return study
    ladder = _ladder(cycles)
    if humanoid:
        skeleton, controls = humanoid.body(space.facing, space.ground), humanoid.controls
    else:
        skeleton, controls = creature_controls(rig, ladder[1], feet, space)
    strides, watched = gaits.measure_blends(rig, ladder, feet, skeleton, controls, space)
    strides = replace(strides, idle_touches_floor=IDLE in motions)
    return replace(study, clip_set=ClipSet(in_order, strides), controls=controls, watched=watched)


def _shared_clip(purpose: str, chosen: Chosen, shared: RigCache) -> Clip:
    """Rigs of different builds often play the same actions."""
    sources = chosen.sources[purpose]
    played = tuple((each.action, actions.slot_handle(each.slot)) for each in sources)
    key = "clip", purpose, played, chosen.speeds[purpose]
    return shared.get(key, partial(_clip, purpose, sources, chosen))


def _clip(purpose: str, sources: list[Source], chosen: Chosen) -> Clip:
    seconds = _frames(sources, chosen.fps) / chosen.fps
    if purpose in CYCLES_ALOFT:
        return Clip(purpose, seconds, True, chosen.speeds[purpose])
    return Clip(
        purpose, seconds, ends_as_it_starts(sources), is_stock=is_as_built(sources[0].action)
    )


def _loans(chosen: Chosen, sit: Clip | None) -> dict[str, Loan]:
    """Its own clips come first, then the library's, and last the built-in ones."""
    own = _own_purposes(chosen)
    built_in = {p: loan for p, loan in built_in_loans().items() if p not in chosen.sources}
    loans = built_in | {p: loan for p, loan in chosen.library.loans().items() if p not in own}
    # A brief sit that ends elsewhere than it starts is itself the sitting down.
    if sit and not sit.loops and sit.duration < LONGEST_SITTING_DOWN:
        loans.pop(SIT_DOWN, None)
    return loans


def _own_purposes(chosen: Chosen) -> set[str]:
    return {purpose for purpose, sources in chosen.sources.items() if TAG not in sources[0].action}


def _captures(
    rig: StandIn, parts: list[Any], humanoid: Humanoid, chosen: Chosen, base: BaseValue
) -> list[ReferenceMotion]:
    """One that has a walk of its own keeps to it, and takes no other's starts and stops."""
    captures = [] if WALK in _own_purposes(chosen) else chosen.library.locomotion()
    for sources in (each for each in chosen.matched if TAG not in each[0].action):
        capture = stored_capture(sources[0].action)
        if capture is None:
            rig.matrices()
            bones = bones_of(rig.parts[humanoid.part], rig.parts)
            motion = in_rotation_modes(read_motion(sources, base), parts)
            seconds = _frames(sources, chosen.fps) / chosen.fps
            recording = record(rig, humanoid.part, bones, motion.values, seconds)
            rig.pose({channel: np.asarray(base(channel)) for channel in motion.values})
            slots = {slot: bones.names.index(name) for slot, name in humanoid.bones.items()}
            capture = cleaned(recording, slots)
        captures.append(capture)
    return captures


def _locomotion_of(purposes: set[str]) -> Locomotion:
    """A walker's swim clip does not make the set a sea, but its fly clip does give it wings."""
    if not purposes.isdisjoint((WALK, RUN)):
        return Locomotion.WALK | Locomotion.FLY if FLY in purposes else Locomotion.WALK
    if SWIM in purposes:
        return Locomotion.SWIM
    return Locomotion.FLY if FLY in purposes else Locomotion.WALK


def _ladder(cycles: dict[str, Cycle]) -> list[Cycle]:
    # An idle keeps its own time, so its mean pose stands for it in every blend.
    idle = replace(cycles[IDLE], motion=cycles[IDLE].motion.mean_pose())
    walk = cycles.get(WALK, idle)
    return [idle, walk, cycles.get(RUN, walk)]


def _layer(clip: Clip) -> int:
    return GAITS.index(clip.purpose) if clip.purpose in GAITS else len(GAITS)


def _frames(sources: list[Source], fps: float) -> float:
    return frame_span(sources)[1] * stretch(sources[0].action, fps)


def _read(
    sources: list[Source], purpose: str, parts: list[Any], matrix: Any, base: BaseValue, fps: float
) -> Motion:
    motion = in_rotation_modes(read_motion(sources, base), parts)
    motion = replace(motion, frames=motion.frames * stretch(sources[0].action, fps))
    motion = clean(motion, purpose in (WALK, RUN), fps, parts, matrix)
    return motion.looped() if purpose in CYCLES_ALOFT else motion


def _lent(humanoid: Humanoid, loan: Loan, fps: float) -> Motion:
    return humanoid.play(loan.motion(), fps)


def _itself(motion: Motion) -> Motion:
    return motion
