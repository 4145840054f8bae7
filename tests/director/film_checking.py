"""Holds a filmed scene to the rules of the manual. It uses none of the director's code."""

from dataclasses import dataclass, field
from itertools import combinations, groupby, pairwise

import numpy as np
from film_story_rules import STORY_RULES
from film_watching import STEPS_A_SECOND, watch
from mathutils import Vector

from offbook.addon.baked.store import stored_take

CLOSE_OR_MEDIUM = {"EXTREME_CLOSE_UP", "CLOSE_UP", "MEDIUM_CLOSE_UP", "MEDIUM_SHOT"}
DEEDS = {"picked up", "put down", "gave", "sat down", "stood up"}
NEUTRAL = np.sin(np.radians(8))
HEAD_ON = np.sin(np.radians(17))
LOOKS_ASIDE = np.sin(np.radians(30))
WALKING = 0.35  # metres a second, for someone 1.75 m tall
A_LOOK = 0.4  # seconds


@dataclass
class Verdict:
    figures: dict = field(default_factory=dict)
    failures: list = field(default_factory=list)

    def at_least(self, name, values, least):
        if len(values):
            self.figures[name] = share = float(np.mean(values))
            if share < least:
                self.failures.append(f"{name}: {share:.1%}, under {least:.0%}")


def check(scene, every=3):
    """Plays one frame in so many. The shot list says only who each shot is of, and how close."""
    film = Film(scene, every)
    for rule in (
        _cuts_fall_as_listed,
        _subjects,
        _cameras,
        _continuity,
        _lengths,
        _composition,
        _coverage,
        _places,
        *STORY_RULES,
    ):
        rule(film, film.verdict)
    return film.verdict


class Film:
    def __init__(self, scene, every):
        self.scene, self.shots, self.verdict = scene, list(scene.offbook.shots), Verdict()
        self.fps = scene.render.fps / scene.render.fps_base
        self.frames, self.take = watch(scene, every), stored_take(scene)
        self.every = every
        self.cast = {name for frame in self.frames.values() for name in frame.people}
        by_identity = {obj.offbook.identity: obj.name for obj in scene.objects}
        self.names = [by_identity.get(each) for each in self.take.identities] if self.take else []
        self.lines = sorted(self._spoken_lines(), key=lambda line: line[2].start)

    def of(self, shot):
        """Each of a shot's frames, with its subject there or None. A prop's shot has no frames."""
        numbers = range(shot.first, shot.last + 1) if shot.subject in self.cast else ()
        frames = [self.frames[number] for number in numbers if number in self.frames]
        return [(frame, frame.people.get(shot.subject)) for frame in frames]

    def during(self, start, end):
        first, stop = (round(self.take.clock.frame(step / STEPS_A_SECOND)) for step in (start, end))
        return range(max(first, self.scene.frame_start), min(stop, self.scene.frame_end + 1))

    def sees(self, name, numbers):
        """Whether someone is seen for long enough to tell, during some frames."""
        sightings = [self.frames[n].people.get(name) for n in numbers if n in self.frames]
        seen = sum(bool(each and each.seen) for each in sightings)
        return seen >= min(A_LOOK * self.fps / self.every, len(sightings) / 3)

    def shot_on(self, number):
        return next((shot for shot in self.shots if shot.first <= number <= shot.last), None)

    def name(self, row):
        return self.names[row] if row is not None and 0 <= row < len(self.names) else None

    def _roars(self):
        if not self.take or "roar" not in self.take.purposes or len(self.names) != 2:
            return
        roaring = self.take.clip == self.take.purposes.index("roar")
        for row, (name, other) in enumerate((self.names, self.names[::-1])):
            edges = np.flatnonzero(np.diff(roaring[:, row], prepend=False, append=False))
            for start, end in edges.reshape(-1, 2):
                if numbers := self.during(start, end):
                    yield name, other, numbers

    def _spoken_lines(self):
        yield from self._roars()
        for speech in self.take.speeches if self.take else ():
            if self.name(speech.speaker) and (numbers := self.during(speech.start, speech.end)):
                yield self.name(speech.speaker), self.name(speech.listener), numbers
        markers = sorted(
            (m for m in self.scene.timeline_markers if not m.camera), key=lambda m: m.frame
        )
        ends = [marker.frame for marker in markers[1:]] + [self.scene.frame_end + 1]
        for marker, end in zip(markers, ends, strict=False):
            speaker, _, listener = marker.name.partition(":")[0].partition(" to ")
            if speaker in self.cast:
                yield speaker, listener or None, range(marker.frame, end)


def _cuts_fall_as_listed(film, verdict):
    listed = [number for shot in film.shots for number in range(shot.first, shot.last + 1)]
    if listed != list(range(film.scene.frame_start, film.scene.frame_end + 1)):
        verdict.failures.append("the shots do not cover each frame once")
    for shot in film.shots:
        if any(frame.camera != shot.camera for frame, _ in film.of(shot)):
            verdict.failures.append(f"frame {shot.first}: the scene plays another camera")


def _subjects(film, verdict):
    central, hidden, numbers = [], [], []
    for shot in film.shots:
        for frame, subject in film.of(shot):
            numbers.append(frame.number)
            hidden.append(bool(subject and subject.hidden))
            is_extreme = shot.size == "EXTREME_CLOSE_UP"
            at = subject and (subject.eyes_on_screen if is_extreme else subject.head_on_screen)
            central.append(bool(at) and at.z > 0 and max(abs(at.x - 0.5), abs(at.y - 0.5)) <= 0.4)
    verdict.at_least("head in the central 80%", central, 0.95)
    verdict.at_least("head unhidden", np.logical_not(hidden), 0.9)
    spells = groupby(zip(hidden, numbers, strict=True), key=lambda each: each[0])
    spells = [[number for _, number in run] for is_hidden, run in spells if is_hidden]
    longest = max((each[-1] - each[0] + film.every for each in spells), default=0)
    verdict.figures["longest hidden, s"] = longest / film.fps
    if longest > film.fps / 2:
        verdict.failures.append(f"the subject is hidden for {longest} frames on end")


def _cameras(film, verdict):
    gaps = [(gap, n, who) for n, frame in film.frames.items() for who, gap in frame.gaps.items()]
    gap, number, who = min(gaps, default=(np.inf, 0, ""))
    verdict.figures["nearest body, m"] = gap
    if gap < 0.3:
        verdict.failures.append(f"frame {number}: the camera is {gap:.2f} m from {who}")
    for flag in ("through_scenery", "outside"):
        if numbers := [n for n, frame in film.frames.items() if getattr(frame, flag)]:
            verdict.failures.append(f"frames {numbers[0]} to {numbers[-1]}: {flag}")
    pans = [
        (np.linalg.norm(b.forward - a.forward) * film.fps / (n - m) / b.across, n)
        for (m, a), (n, b) in pairwise(film.frames.items())
        if a.camera == b.camera
    ]
    verdict.figures["fastest pan, widths/s"], number = max(pans)
    if max(pans)[0] >= 0.5:
        verdict.failures.append(f"frame {number}: a pan of {max(pans)[0]:.2f} widths a second")


def _continuity(film, verdict):
    for before, after in pairwise(film.shots):
        one, two = film.frames[before.last], film.frames[after.first]
        here = one.people.keys() & two.people.keys()
        subjects = {before.subject, after.subject}
        lines = [(before.subject, before.other), (after.subject, after.other)]
        lines += [line[:2] for line in film.lines if after.first in line[2]]
        faults = []
        for a, b in lines:
            if subjects <= {a, b} <= here and _side(one, a, b) * _side(two, a, b) < 0:
                faults.append(f"crosses the line between {a} and {b}")
        shown = {name for name in here if one.people[name].in_frame and two.people[name].in_frame}
        for a, b in combinations(shown & {name for line in lines for name in line}, 2):
            if _order(one, a, b) * _order(two, a, b) < 0:
                faults.append(f"swaps {a} and {b}")
        for name in shown & subjects:
            if _travel(film, one, name, after.first) * _travel(film, two, name, after.first) < 0:
                faults.append(f"reverses {name}")
        if len(subjects) == 1 and subjects <= here and _is_jump(one, two, before.subject):
            faults.append(f"jumps on {before.subject}")
        verdict.failures += [f"frame {after.first}: the cut {fault}" for fault in faults]


def _side(frame, a, b):
    start, end = frame.people[a].head.xy, frame.people[b].head.xy
    sine = (end - start).normalized().cross((frame.position.xy - (start + end) / 2).normalized())
    return 0 if abs(sine) < NEUTRAL else np.sign(sine)


def _order(frame, a, b):
    apart = frame.people[a].head_on_screen.x - frame.people[b].head_on_screen.x
    return 0 if abs(apart) < 0.02 else np.sign(apart)


def _travel(film, frame, name, number):
    around = [film.frames.get(number + n) for n in (-3, 3)]
    if not all(each and name in each.people for each in around):
        return 0
    start, end = (each.people[name] for each in around)
    velocity = (end.feet - start.feet).xy * film.fps / 6
    rightwards = velocity.normalized().dot(frame.right.xy)
    moves = velocity.length > WALKING * np.sqrt(end.height / 1.75)
    return np.sign(rightwards) if moves and abs(rightwards) > HEAD_ON else 0


def _is_jump(one, two, name):
    sights = [frame.people[name].head - frame.position for frame in (one, two)]
    sizes = sorted(
        sight.length * frame.slope for sight, frame in zip(sights, (one, two), strict=True)
    )
    return sights[0].angle(sights[1]) < np.radians(30) and sizes[1] < 1.4 * sizes[0]


def _lengths(film, verdict):
    lengths = np.array([shot.last - shot.first + 1 for shot in film.shots]) / film.fps
    verdict.figures |= {"shots": len(lengths), "shortest, s": lengths.min()}
    if lengths.min() < 1 - 1e-6:
        verdict.failures.append(f"a shot lasts {lengths.min():.2f} s")
    if len(lengths) > 2 and lengths.std() < 0.1 * lengths.mean():
        verdict.failures.append(f"the lengths hardly vary: {lengths.round(2)}")
    spoken = {number for *_, numbers in film.lines for number in numbers}
    in_talk = [np.mean([n in spoken for n in range(s.first, s.last + 1)]) > 0.5 for s in film.shots]
    talk = [shot for shot, is_talk in zip(film.shots, in_talk, strict=True) if is_talk]
    if len(talk) > 2:
        verdict.figures["mean in dialogue, s"] = mean = lengths[in_talk].mean()
        if not 2 <= mean <= 8:
            verdict.failures.append(f"shots in dialogue average {mean:.1f} s")
        verdict.at_least(
            "close or medium in dialogue", [s.size in CLOSE_OR_MEDIUM for s in talk], 0.6
        )


def _composition(film, verdict):
    level, roomy = [], []
    for shot in (shot for shot in film.shots if shot.size in CLOSE_OR_MEDIUM):
        frames = [(frame, subject) for frame, subject in film.of(shot) if subject]
        heights = [subject.eyes_on_screen.y for _, subject in frames]
        level += [0.58 <= height <= 0.75 for height in heights]
        if heights and not 0.58 <= np.median(heights) <= 0.75:
            verdict.failures.append(f"frame {shot.first}: the eyes are at {np.median(heights):.2f}")
        for frame, subject in frames:
            looks = subject.gaze.dot(frame.right)
            roomy.append(
                abs(looks) < LOOKS_ASIDE or np.sign(looks) * (subject.eyes_on_screen.x - 0.5) < 0.03
            )
    verdict.at_least("eyes 0.58 to 0.75 up", level, 0.95)
    verdict.at_least("looking room", roomy, 0.95)


def _coverage(film, verdict):
    verdict.at_least("speakers seen", [film.sees(who, when) for who, _, when in film.lines], 1)
    if film.take is None:
        return
    actions = [
        (each, film.during(*((each.seconds + s) * STEPS_A_SECOND for s in (-0.1, 0.1))))
        for each in film.take.events
        if each.kind in DEEDS
    ]
    actions += [
        (each, film.during(each.start, each.end))
        for each in film.take.spans
        if each.verb not in {"say", "wait", "camera"}
    ]
    seen = [
        film.sees(who, when) or _is_an_insert(film.shot_on(when[len(when) // 2]), who, each.target)
        for each, when in actions
        if when and (who := film.name(each.character))
    ]
    verdict.at_least("actions on screen", seen, 0.9)


def _is_an_insert(shot, who, thing):
    return (shot.placement, shot.other, shot.subject) == ("INSERT", who, thing)


def _places(film, verdict):
    """The film opens on an establishing shot, and each Place is in one before it is dwelt in."""
    places = [obj for obj in film.scene.objects if obj.offbook.role == "PLACE"]
    if film.shots[0].placement != "ESTABLISHING" and not film.shots[0].locked:
        verdict.failures.append("the film does not open on an establishing shot")
    overviews, known = [], set()
    for shot in film.shots:
        frames = [(frame, subject) for frame, subject in film.of(shot) if subject]
        if frames and shot.placement == "ESTABLISHING":
            overviews.append(frames[len(frames) // 2][0])
        for place in places if frames else ():
            inside = [subject.head for _, subject in frames if _is_in(place, subject.feet)]
            if len(inside) > len(frames) / 2 and place not in known:
                known.add(place)
                if not any(_shows(film, frame, inside[len(inside) // 2]) for frame in overviews):
                    verdict.failures.append(f"frame {shot.first}: {place.name} is not established")


def _is_in(place, feet):
    corners = np.array([place.matrix_world @ Vector(each) for each in place.bound_box])
    slack, feet = np.array([0, 0, 0.9]), np.array(feet)
    return (corners.min(axis=0) - slack <= feet).all() and (
        feet <= corners.max(axis=0) + slack
    ).all()


def _shows(film, frame, point):
    sight = point - frame.position
    return sight.angle(frame.forward) < max(frame.across, 2 * np.arctan(frame.slope / 2)) * 0.6
