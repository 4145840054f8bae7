"""Reads a scene for filming. It measures no clips and finds no routes, so it is quick."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ....core.camera import Brief, Taste, Watch
from ....core.camera.figures import Figure
from ....core.world.arrays import Floats, Mask
from ....core.world.clock import STEP, Clock
from ....core.world.groups import Group, Plan
from ....core.world.messages import OffbookError
from ....core.world.smoothing import resampled
from ....core.world.stage import Character, Crowd, Stage
from ....core.world.take import Take
from ....core.world.triangles import CUBE
from ....core.world.work import Work
from ... import actions
from ...baked.crowds import RECORD, crowd_of, member_sizes
from ...spatial.geometry import metres_per_unit, read_pieces, world_matrix
from ...spatial.stance import turn_of
from ..animated import find_animated
from ..bodies import ADULT, FACING
from ..characters import noun_for, text_of
from ..identities import identify
from ..read import depsgraph_of
from ..render_view import RenderView
from ..roles import Roles, ancestors
from ..timeline import playing, run_up, shot_clock
from ..visibility import RenderedRoles
from .bodies import Body
from .cameras import WatchedCamera, gate_of
from .casting import FastCaster
from .conforming import conformed
from .location import Location, blockers
from .markers import marker_notes, marker_slips, marker_speeches
from .sampling import Sampler
from .skins import Anchor, clouds_of

VANISHED = 1e-4  # of its usual scale
NEARLY_GROWN = 0.95


class Subject(NamedTuple):
    stage: Stage
    take: Take
    brief: Brief
    cameras: dict[Any, WatchedCamera]


def read_for_filming(
    scene: Any, baked: Take | None, crowds: list[Any], model: Any, cameras: list[Any]
) -> Work[Subject]:
    """`crowds` show the Take's members. `model` is the camera whose sensor is to be used."""
    roles, scale, clock = RenderedRoles(scene), metres_per_unit(scene), shot_clock(scene)
    if not (roles.characters or crowds or (baked and not baked.identities)):
        raise OffbookError("There is nobody to film. Set a character's Role to Agent or Hero.")
    identities = identify(list(roles.characters.values()))
    cast = sorted(roles.characters.items(), key=lambda pair: identities[pair[1]])
    take = conformed(baked, clock, [identities[holder] for _, holder in cast])
    sampler, gate = Sampler(scene, clock, len(cast)), gate_of(scene, model)
    with playing(scene) as undo:
        view, blocking = RenderView(scene, undo), blockers(roles)
        view.show([*blocking, *filter(roles.renders, roles.root_of)])
        depsgraph = depsgraph_of(scene)
        scene.frame_set(clock.first_frame)
        view.shape(blocking, scale)
        animated = find_animated(scene, depsgraph, clock.first_frame, blocking)
        yield from run_up(scene, animated, clock.first_frame)
        pieces = read_pieces(depsgraph, scale, set(blocking), view.renders)
        location = Location(roles, blocking, pieces, view, animated, depsgraph, scale, sampler)
        known = set(baked.identities if baked else ())
        actors = [
            _Actor(roles, root, take, row, take.identities[row] in known, sampler)
            for row, (root, _) in enumerate(cast)
        ]
        for step in sorted({actor.first_step for actor in actors}):
            scene.frame_set(clock.frame_by(step * STEP))
            entering = [actor for actor in actors if actor.first_step == step]
            pieces = read_pieces(depsgraph, scale, {p for actor in entering for p in actor.parts})
            for actor in entering:
                actor.measure(clouds_of(actor.parts, pieces, depsgraph, scale), scale)
                yield None
        watched = {each: WatchedCamera(scene, each, gate, scale, sampler) for each in cameras}
        parts = [part for actor in actors for part in actor.parts]
        yield from sampler.play(parts, animated, view.refresh)

    figures = [actor.figure() for actor in actors]
    holders = [holder for _, holder in cast]
    characters = tuple(map(_character, holders, take.identities, figures))
    filmed, sizes = [_crowd(each) for each in crowds], [_member_sizes(each) for each in crowds]
    stage = Stage(
        location.scenery(), characters, location.targets(), clock, scene.offbook.seed,
        crowds=tuple(filmed),
    )  # fmt: skip
    markers = [marker for marker in scene.timeline_markers if marker.camera is None]
    names = [each.name for each in characters]
    speeches = marker_speeches(markers, names, clock)
    cues = tuple((marker.name, clock.seconds(marker.frame)) for marker in markers)
    stage = replace(stage, markers=cues, messages=marker_slips(markers, names))
    take = replace(_as_played(take, figures), speeches=(*take.speeches, *speeches))
    owners = [*holders, *(crowd_of(each) or each for each in crowds)]
    brief = replace(
        _settings(scene, scale),
        gate=gate,
        figures=dict(enumerate(figures)),
        member_sizes=np.concatenate([np.zeros((0, 2)), *sizes]),
        importance={row: each.offbook.importance for row, each in enumerate(owners)},
        glass=location.glass,
        notes=marker_notes(markers, clock),
    )
    return Subject(stage, take, brief, watched)


class _Actor:
    def __init__(
        self, roles: Roles, root: Any, take: Take, row: int, was_baked: bool, sampler: Sampler
    ) -> None:
        self.parts = [part for part in roles.parts(root) if roles.root_of[part] == root]
        self._root, self._sampler, self._clock = root, sampler, take.clock
        self._settings = roles.characters[root].offbook
        self._present = np.ones(take.clock.steps) if take.present is None else take.present[:, row]
        follows_take = was_baked and roles.role(root) == "AGENT"
        self.first_step = int(self._present.argmax())
        """The one on which it is measured."""
        if not follows_take:
            self.first_step = max(self.first_step, _first_at_usual_size(root, take.clock))
        self._heading = float(take.heading[self.first_step, row]) if follows_take else None
        self._skins = [part for part in self.parts if part.type == "MESH"] or self.parts
        keyed = [root, *(skin for skin in self._skins if skin.animation_data)]
        others_hidden = all(skin.hide_render for skin in self._skins if skin not in keyed)
        self._shown = sampler.watch(self._is_shown, keyed, (root.name, others_hidden))

    def measure(self, clouds: dict[Anchor, Floats], scale: float) -> None:
        matrix, settings = world_matrix(self._root), self._settings
        if not clouds:  # an empty, or a bare skeleton
            radius, height = settings.radius * scale, settings.height * scale
            half = [radius or ADULT.radius] * 2 + [(height or ADULT.height) / 2]
            box = (CUBE + np.array([0, 0, 1])) * half + np.array(matrix.translation) * scale
            clouds = {Anchor(self._root): box}
        heading = self._heading
        if heading is None:
            heading = turn_of(matrix) + FACING.get(settings.forward, FACING["NEGATIVE_Y"])
        self._body = Body(self._root, clouds, heading, scale, self._sampler)

    def figure(self) -> Figure:
        clock = self._clock
        wanted = np.arange(clock.first_frame, clock.last_frame + 1.0)
        present: Mask = resampled(self._present.astype(float), clock.step_frames, wanted) > 0.5
        return self._body.figure(present & (self._sampler.by_frame(self._shown) > 0.99))

    def _is_shown(self) -> bool:
        shrunk = max(map(abs, world_matrix(self._root).to_scale())) < VANISHED
        return not shrunk and not all(part.hide_render for part in self._skins)


def _first_at_usual_size(root: Any, clock: Clock) -> int:
    """A step. A hero may be keyed to grow from nothing."""
    played = (each.animation_data for each in (root, *ancestors(root)))
    curves = [c for each in played if each and each.action for c in actions.fcurves(each.action)]
    scales = [curve for curve in curves if curve.data_path == "scale"]
    sizes = np.abs([[curve.evaluate(frame) for frame in clock.step_frames] for curve in scales])
    volume = np.cbrt(sizes.reshape(len(scales), clock.steps).prod(axis=0))
    if not (volume > VANISHED).any():
        return 0
    return int(np.argmax(volume >= NEARLY_GROWN * np.median(volume[volume > VANISHED])))


def _character(holder: Any, identity: int, figure: Figure) -> Character:
    radius, height = float(figure.girths.max()), figure.build.height
    return Character(
        identity, holder.name, figure.feet[0], radius=radius, height=height, noun=noun_for(holder)
    )


def _as_played(take: Take, figures: list[Figure]) -> Take:
    """Heroes and hand-polished keys may have changed since the bake, so the scene has the say."""
    clock = take.clock
    frames = np.arange(clock.last_frame - clock.first_frame + 1.0)
    moments = clock.step_frames - clock.first_frame
    present = np.ones(take.heading.shape, dtype=bool) if take.present is None else take.present
    for row, figure in enumerate(figures):
        take.position[:, row] = resampled(figure.feet, frames, moments)
        take.heading[:, row] = resampled(figure.facing, frames, moments)
        present[:, row] = resampled(figure.present.astype(float), frames, moments) > 0.5
    return replace(take, present=present)


def _crowd(members: Any) -> Crowd:
    record, area = members[RECORD], crowd_of(members) or members
    radius, height = _member_sizes(members).mean(axis=0).tolist()
    character = Character(
        record["identity"],
        area.name,
        np.zeros(3),
        radius=radius,
        height=height,
        noun=noun_for(area),
    )
    groups = tuple(Group(each.name, each.size) for each in area.offbook.groups)
    return Crowd(character, record["rows"], np.zeros((0, 3, 3)), plan=Plan(groups))


def _member_sizes(members: Any) -> Floats:
    sizes = member_sizes(members)
    return np.where(sizes > 0, sizes, (ADULT.radius, ADULT.height))


def _settings(scene: Any, scale: float) -> Brief:
    own = scene.offbook
    lenses = own.shortest_lens, own.longest_lens
    watches = tuple(
        Watch(
            each.who, each.relation == "NEAR", each.whom, each.distance * scale, f"Event {number}"
        )
        for number, each in enumerate(own.camera_events, start=1)
        if each.who and each.whom
    )
    return Brief(
        Taste(own.shot_length, own.closeness, own.camera_movement, lenses, own.use_lights),
        style=own.film_style.lower(),
        script=text_of(own.camera_script),
        program=text_of(own.camera_program),
        watches=watches,
        caster=FastCaster,
    )
