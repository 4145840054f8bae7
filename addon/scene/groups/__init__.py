"""Reads how crowds are directed: their plans, the scene's events, and the camera that they mind."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ....core.world.clock import STEP
from ....core.world.groups import (
    MOST_EVENTS,
    MOST_GROUPS,
    NO_TARGET,
    Colour,
    Cue,
    Emotion,
    Group,
    Nature,
    Pattern,
    Plan,
    Reaction,
    Response,
)
from ....core.world.memory import check_memory
from ....core.world.messages import Level, Message, OffbookError
from ....core.world.spelling import plain
from ....core.world.stage import Crowd, Stage
from ....core.world.tracks import Locomotion
from ...spatial.geometry import metres_per_unit
from ..roles import Roles
from ..targets import TargetReader, Unusable
from ..timeline import clock_of
from .audiences import PERCENT, AudienceReader
from .flow import BYTES_PER_POSE, spare_rows
from .formations import formation_of
from .lens import WatchedLens
from .seats import front_of

MINUTE = 60

__all__ = ["DirectionReader", "WatchedLens", "directs_crowds"]


def directs_crowds(scene: Any, roles: Roles) -> bool:
    """Whether events or plans may refer to objects that no goal points at."""
    settings = (crowd.offbook for crowd in roles.crowds)
    plans = (
        each.groups or each.watches or each.seats or each.entrances or each.exits
        for each in settings
    )
    return bool(scene.offbook.events or scene.offbook.modules) or any(plans)


def words_of(text: str) -> tuple[str, ...]:
    return tuple(word.strip() for word in text.split(",") if word.strip())


def _colour_of(settings: Any) -> Colour | None:
    red, green, blue = settings.team_colour
    return (red, green, blue) if settings.use_team_colour else None


class DirectionReader:
    def __init__(self, scene: Any, roles: Roles, targets: TargetReader, depsgraph: Any) -> None:
        self.messages: list[Message] = []
        self._settings, self._targets = scene.offbook, targets
        self._clock, self._scale = clock_of(scene), metres_per_unit(scene)
        self._depsgraph = depsgraph
        self._audiences = AudienceReader(scene, roles.objects, depsgraph, self._scale)
        self._in_scene, self._crowd_of_group = set(roles.objects), dict[str, str]()
        if len(scene.offbook.events) > MOST_EVENTS:
            raise OffbookError(f"A scene may have {MOST_EVENTS} events at most. Remove some.")
        self._cues = tuple(map(self._cue, scene.offbook.events))

    def planned(self, obj: Any, crowd: Crowd) -> Crowd:
        """A crowd with its plan, and with rows for those who enter later."""
        plan = self._plan(obj)
        if crowd.kept is not None:
            return replace(crowd, plan=Plan(plan.groups))
        settings, is_seated = obj.offbook, obj.offbook.audience != "NONE"
        watches = self._index(settings.watches) if is_seated else NO_TARGET
        crowd = self._audiences.seated(obj, replace(crowd, plan=plan), watches)
        if is_seated:
            check_memory(
                crowd.rows * self._clock.steps * BYTES_PER_POSE,
                f'The {crowd.rows:,} spectators of "{obj.name}"',
                "Leave more seats empty, or shorten the frame range.",
                obj.name,
            )
            return crowd
        crowd = self._formed(obj, crowd)
        if (named := sum(group.size for group in plan.groups)) > crowd.rows:
            raise OffbookError(
                f'The groups of "{obj.name}" have {named} members in all, and its Count is '
                f"{crowd.rows}. Raise the Count, or make the groups smaller.",
                obj.name,
            )
        spare = spare_rows(obj.name, plan, crowd.rows, self._clock.steps * STEP)
        return replace(crowd, rows=crowd.rows + spare, spare=spare)

    def add_to(self, stage: Stage, lens: WatchedLens) -> Stage:
        modules = words_of(self._settings.modules)
        return replace(stage, cues=self._cues, lens=lens.lens(), modules=modules)

    def _formed(self, obj: Any, crowd: Crowd) -> Crowd:
        """On a mesh, it has a member for each vertex."""
        formation = formation_of(obj.offbook, obj, f'"{obj.name}"', self._depsgraph, self._scale)
        if formation.pattern == Pattern.NONE:
            return crowd
        if crowd.character.locomotion != Locomotion.WALK:
            text = f'"{obj.name}" flies or swims, so its Formation was left out. Use a Style goal.'
            self._warn(text, obj.name)
            return crowd
        plan = replace(crowd.plan, formation=formation, front=front_of(obj))
        return replace(crowd, plan=plan, rows=len(formation.vertices) or crowd.rows)

    def _plan(self, obj: Any) -> Plan:
        settings = obj.offbook
        if len(settings.groups) > MOST_GROUPS:
            text = f'"{obj.name}" has over {MOST_GROUPS} groups, which is the limit. Remove some.'
            raise OffbookError(text, obj.name)
        if settings.chatting + settings.phoning + settings.sitting > PERCENT:
            self._warn(
                f'Chatting, On the Phone and Sitting come to over 100% of "{obj.name}", so they '
                "were scaled down and nobody walks. Lower them.",
                obj.name,
            )
        streams = obj.type == "CURVE" and settings.audience == settings.formation == "NONE"
        return Plan(
            tuple(self._group(obj, each) for each in settings.groups),
            self._all_in(settings.places),
            settings.accompanied / PERCENT,
            settings.chatting / PERCENT,
            settings.phoning / PERCENT,
            settings.sitting / PERCENT,
            None,
            () if streams else self._all_in(settings.entrances),
            () if streams else self._all_in(settings.exits),
            settings.entry_rate / MINUTE,
            self._targets.index_of(obj, as_curve=True) if streams else NO_TARGET,
            settings.stream_width * self._scale if streams else Plan.width,
            settings.oncoming / PERCENT,
            Emotion[settings.emotion],
            in_step=settings.in_step,
            colour=_colour_of(settings),
            wearing=settings.team_share / PERCENT,
        )

    def _group(self, crowd: Any, settings: Any) -> Group:
        name, clock = settings.name, self._clock
        if not plain(name):
            raise OffbookError(f'A group of "{crowd.name}" has no name. Give it one.', crowd.name)
        if other := self._crowd_of_group.get(plain(name)):
            raise OffbookError(
                f'Two groups are called "{name}": one in "{other}" and one in "{crowd.name}". '
                "Events and stories could not tell them apart, so rename one.",
                crowd.name,
            )
        self._crowd_of_group[plain(name)] = crowd.name
        stops = (self._index(stop.target) for stop in settings.stops)
        group = Group(
            name,
            settings.size,
            Nature[settings.nature],
            self._index(settings.origin),
            tuple(index for index in stops if index != NO_TARGET),
            settings.stay / clock.fps,
            self._index(settings.leader),
            settings.follows.strip(),
            self._index(settings.attraction),
            self._index(settings.repulsion),
            settings.reach * self._scale,
            settings.berth * self._scale,
            settings.together,
            settings.spreads,
            settings.changes_goal,
            clock.seconds(settings.split_frame) if settings.split_frame else math.inf,
            Emotion.__members__.get(settings.emotion),
            _colour_of(settings),
        )
        if group.nature == Nature.GUIDED and group.leader == NO_TARGET:
            self._warn(f'The group "{name}" is guided, but has no Guide. Pick one.', crowd.name)
        return group

    def _cue(self, event: Any) -> Cue:
        fps, when, source = self._clock.fps, event.when, self._index(event.source)
        reactions = (self._reaction(event, each, source) for each in event.reactions)
        setting = {"MARKER": event.marker, "PERCEPT": event.condition}.get(when, when)
        if not setting.strip():
            self._warn(
                f'The event "{event.name}" never comes. Fill in its Marker, or what it Notices.'
            )
        if when == "FRAME" and event.frame > self._clock.last_frame:
            self._tell(f'The event "{event.name}" comes on frame {event.frame}, after the shot.')
        if not event.reactions:
            self._tell(f'The event "{event.name}" has no reactions. Only tables and texts see it.')
        return Cue(
            event.name,
            tuple(filter(None, reactions)),
            words_of(event.who),
            self._clock.seconds(event.frame) if when == "FRAME" else math.inf,
            event.marker if when == "MARKER" else "",
            event.condition.strip() if when == "PERCEPT" else "",
            event.duration / fps or math.inf,
            source,
            event.ripple * self._scale,
            event.delay / fps,
            event.spreads,
        )

    def _reaction(self, event: Any, settings: Any, source: int) -> Reaction | None:
        kind, seconds = Response[settings.kind], settings.duration / self._clock.fps
        if kind == Response.FEEL:
            return Reaction(kind, emotion=Emotion[settings.emotion])
        if kind == Response.PLAY:
            return Reaction(kind, duration=seconds, clip=plain(settings.clip))
        if kind in (Response.STAND, Response.SIT):
            return Reaction(kind, duration=seconds)
        if kind == Response.FORM:
            owner = f'the event "{event.name}"'
            return Reaction(
                kind, formation=formation_of(settings, None, owner, self._depsgraph, self._scale)
            )
        if kind == Response.WAVE:
            return Reaction(kind, laps=settings.laps)
        goes = kind == Response.GO_TO
        target = self._index(settings.target) if settings.target else source
        targets = self._all_in(settings.places) if goes and settings.places else (target,)
        if not targets:
            self._warn(
                f'A reaction to "{event.name}" was skipped: there is nothing in its Nearest Of, '
                f'"{settings.places.name}". Put the places in that collection.'
            )
            return None
        if NO_TARGET in targets:
            self._warn(f'A reaction to "{event.name}" was skipped: it has no Target. Pick one.')
            return None
        distance = settings.distance * self._scale * (kind == Response.FLEE)
        return Reaction(kind, targets, seconds, distance, leaves=goes and settings.leaves)

    def _all_in(self, collection: Any) -> tuple[int, ...]:
        objects = list(collection.all_objects) if collection else []
        wholes = sorted((obj for obj in objects if obj.parent not in objects), key=lambda o: o.name)
        indices = np.array([self._index(obj) for obj in wholes], dtype=int)
        return tuple(indices[indices != NO_TARGET].tolist())

    def _index(self, obj: Any) -> int:
        if obj is None:
            return NO_TARGET
        try:
            if obj not in self._in_scene:
                raise Unusable(f'"{obj.name}" is no longer in the scene. Pick another.')
            return self._targets.index_of(obj, self._targets.is_bare_curve(obj))
        except Unusable as problem:
            self._warn(f"Something that a crowd or an event refers to was skipped: {problem}")
            return NO_TARGET

    def _tell(self, text: str) -> None:
        self.messages.append(Message(Level.INFO, text))

    def _warn(self, text: str, subject: str = "") -> None:
        self.messages.append(Message(Level.WARNING, text, subject))
