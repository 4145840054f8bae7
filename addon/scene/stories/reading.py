"""Reads a scene's stories, and the semantics of the things that they tell of."""

import math
from dataclasses import dataclass, replace
from typing import Any

from ....core.minds.story.entrances import first_to_enter
from ....core.minds.story.header import is_a_sitting, placings_in
from ....core.minds.story.reading import Owned, read_script, spoken_clauses
from ....core.minds.story.rehearsal import Rehearsal, rehearse
from ....core.minds.story.syntax import OFFSTAGE, Script
from ....core.vocabulary.nouns import Nouns, squashed
from ....core.vocabulary.referents import Surroundings
from ....core.world.messages import Level, Message
from ....core.world.semantics import QUANTITIES, Recording, Semantics, Sort, Thing
from ....core.world.spelling import without_number
from ....core.world.stage import Text
from ...ownership import Kind, owned
from ...rigs import RigCache
from ..roles import Roles
from ..texts import contents_of
from .recordings import measure_recording, measure_sound, recording_files
from .spoken import SpokenLine, sounds_by_tie, spoken_lines, tie_messages
from .things import Describer

EIGHTH = math.tau / 8
LOOKS_DOWN = 0.1  # of its axis along the floor, or less: such a camera is on no side
TINY_THING = 0.35  # metres long: nobody needs to walk round it


@dataclass(frozen=True, eq=False)
class Stories:
    script: Script
    semantics: Semantics
    objects: list[Any]
    """For each of the semantics' things."""


def quantity_setting(quantifier: str) -> str:
    return "quantity_" + quantifier.replace(" ", "_")


def texts_in(scene: Any, roles: Roles) -> list[Owned]:
    """The scene's story, and then each character's own, by name."""
    owners = sorted((*roles.characters.values(), *roles.crowds), key=lambda obj: obj.name)
    blocks = [(scene.offbook.story, ""), *((obj.offbook.story, obj.name) for obj in owners)]
    return [Owned(Text(block.name, contents_of(block)), owner) for block, owner in blocks if block]


def read_stories(
    scene: Any, roles: Roles, depsgraph: Any, scale: float, cache: RigCache | None = None
) -> Stories:
    described = Describer(roles, depsgraph, scale, cache or RigCache()).everything()
    groups = [
        (obj, replace(described[obj], name=group.name, noun="group"))
        for obj in roles.crowds
        for group in obj.offbook.groups
    ]
    named = [*described.items(), *groups]
    script = read_script(texts_in(scene, roles), [thing for _, thing in named])
    declared = {squashed(each.name): each.noun for each in script.declarations}
    made = set(owned(scene, Kind.STAND_IN))
    things = tuple(
        _as_declared(
            obj, thing, declared.get(squashed(without_number(thing.name)), ""), obj in made
        )
        for obj, thing in named
    )
    settings = scene.offbook
    quantities = {each: getattr(settings, quantity_setting(each)) for each in QUANTITIES}
    semantics = Semantics(things, quantities, settings.close_to * scale)
    semantics = replace(semantics, audience=_audience(scene), restlessness=settings.restlessness)
    return Stories(script, _as_it_opens(script, semantics), [obj for obj, _ in named])


def _audience(scene: Any) -> float:
    """To the nearest eighth of a turn, so that reframing changes no bake."""
    is_directed = scene.camera in owned(scene, Kind.CAMERA)
    camera = scene.offbook.own_camera if is_directed else scene.camera
    if camera is None:
        return Semantics.audience
    x, y, _ = camera.matrix_world.col[2].xyz
    return (
        round(math.atan2(y, x) / EIGHTH) * EIGHTH
        if math.hypot(x, y) > LOOKS_DOWN
        else Semantics.audience
    )


def _as_it_opens(script: Script, semantics: Semantics) -> Semantics:
    """With who is offstage, and who is seated."""
    world, names = Surroundings(semantics, Nouns(script.kinds)), [t.name for t in semantics.things]
    placings = placings_in(script, world)
    offstage = first_to_enter(script, world) - placings.keys()
    offstage |= {who for who, (placement, _) in placings.items() if placement.relation == OFFSTAGE}
    sitters = [who for who, placing in placings.items() if is_a_sitting(who, *placing, world)]
    return replace(
        semantics,
        offstage=frozenset(names[who] for who in offstage if not world.things[who].fixed),
        seated=tuple((names[who], names[placings[who][1]]) for who in sitters),
    )


def _as_declared(obj: Any, thing: Thing, noun: str, is_stand_in: bool) -> Thing:
    thing = replace(thing, noun=obj.offbook.noun or noun) if noun else thing
    return replace(thing, is_stand_in=is_stand_in)


def dress(
    scene: Any,
    roles: Roles,
    depsgraph: Any,
    scale: float,
    cache: RigCache,
    everything: bool,
    messages: list[Message],
) -> Semantics:
    """For a bake. It makes props of what the stories may handle, so call it before the set is read.

    With `everything`, lines may yet be added, so all that is tiny is a prop.
    """
    if not (everything or texts_in(scene, roles)):
        return Semantics()
    stories = read_stories(scene, roles, depsgraph, scale, cache)
    rehearsal = rehearse(stories.script, stories.semantics)
    props = _props(stories, rehearsal, everything)
    roles.slid.update(stories.objects[thing] for thing in rehearsal.slid & props)
    if rehearsal.sat_on or stories.semantics.seated:  # which seat is nearest may turn out otherwise
        seats = rehearsal.sat_on | set(rehearsal.world.names.of_kind("seat").nonzero()[0].tolist())
        roles.sat_on.update(stories.objects[thing] for thing in seats)
    roles.picked_up.update(stories.objects[thing] for thing in props)
    messages += setting_messages(scene, stories)
    files = recording_files(scene)[: len(spoken_clauses(rehearsal.script))]
    lines, settings = spoken_lines(rehearsal), scene.offbook
    messages += tie_messages(scene, lines, len(files))
    return replace(
        stories.semantics,
        recordings=tuple(map(measure_recording, files)),
        attached=_tied(lines, settings.own_recordings),
        scratch=_tied(lines, settings.scratch_recordings),
    )


def _tied(lines: list[SpokenLine], rows: Any) -> tuple[Recording, ...]:
    sounds = sounds_by_tie(rows)
    named = {line.recording_name: sounds[line.tie] for line in lines if line.tie in sounds}
    return tuple(measure_sound(name, sound) for name, sound in named.items())


def setting_messages(scene: Any, stories: Stories) -> list[Message]:
    """About stand-ins and recordings."""
    messages, nouns = [], Nouns(stories.script.kinds)
    things = stories.semantics.things
    stand_ins = {squashed(without_number(thing.name)) for thing in things if thing.is_stand_in}
    has_a_set = any(thing.sort == Sort.ROOM and not thing.is_stand_in for thing in things)
    for line, noun, name in stories.script.declarations:
        if squashed(name) not in stand_ins:
            continue
        if has_a_set and "room" in nouns.kinds_of(noun):
            text = f'the set has no "{name}", and its stand-in lies beside the set, with no floor.'
            messages.append(
                line.message(Level.WARNING, f"{text} Give a Place of the set that name.")
            )
        elif nouns.known(noun):
            messages.append(line.message(Level.INFO, f'"{name}" is a stand-in.'))
        else:
            text = f"'{noun}' is not a known noun, so a box stands in for \"{name}\"."
            messages.append(line.message(Level.WARNING, f"{text} Add 'A {noun} is a' and a kind."))
    files, lines = len(recording_files(scene)), len(spoken_clauses(stories.script))
    if scene.offbook.recordings and files != lines:
        text = (
            f"There are {files} recordings for {lines} spoken lines. They are attached in order "
            "of name, so check that none is missing or left over."
        )
        messages.append(Message(Level.WARNING, text))
    return messages


def _props(stories: Stories, rehearsal: Rehearsal, everything: bool) -> set[int]:
    things, script = stories.semantics.things, rehearsal.script
    sentences = [sentence for story in script.stories for sentence in story.sentences]
    parts = [part for each in sentences for clause in each.clauses for part in clause.parts]
    words = {phrase.words[-1:] for part in parts for phrase in (part.phrase, *part.phrase.also)}
    names = rehearsal.world.names
    mentioned = {int(k) for word in words if word for k in names.described(word)[0].nonzero()[0]}
    tiny = {k for k, thing in enumerate(things) if 2 * thing.half.max() <= TINY_THING}
    props = rehearsal.handled | (tiny if everything else tiny & mentioned)
    props = {k for k in props if things[k].sort <= Sort.MARK and not things[k].fixed}
    # A part goes with its whole.
    wholes = {things[k].name for k in props}
    props = {k for k in props if things[k].part_of not in wholes}
    return props | {k for k, thing in enumerate(things) if thing.hinge is not None}
