"""The set that a story gets in a scene that has none."""

from itertools import combinations

import bpy
import numpy as np
import pytest
from story_staging import act, person, room, tell, thing
from support.playback import Playback
from support.staging import bake, ground, texts

from offbook.addon.bake.stories import staged
from offbook.addon.bake.stories.stand_ins import variant_for, variants_for
from offbook.addon.cast.bodies.appearance import adult
from offbook.addon.models.catalogue import mesh_for
from offbook.core.sets.floor_plan import box_of
from offbook.core.sets.layout import lay_out_a_room
from offbook.core.sets.pieces import Piece, Site
from offbook.core.vocabulary.kinds import KINDS
from offbook.core.vocabulary.nouns import Nouns
from offbook.core.vocabulary.pronouns import guess_pronoun

GRAIN, RADIUS = 0.05, 0.22  # metres


def random_pieces(rng):
    def some(most, site, low, high, **more):
        return [Piece(site, *rng.uniform(low, high), **more) for _ in range(rng.integers(most + 1))]

    return [
        Piece(Site.DOOR, 1.1, 0.1, 2.1),
        *some(3, Site.DOOR, (1.1, 0.1, 2.1), (1.1, 0.1, 2.1)),
        *some(2, Site.WINDOW, (0.8, 0.05, 1.3), (1.6, 0.05, 1.3), lift=1.0),
        *some(3, Site.HUNG, (0.4, 0.03, 0.4), (1.2, 0.05, 0.9), lift=1.3),
        *some(2, Site.TABLE, (0.8, 0.6, 0.7), (2.0, 1.0, 0.8), is_a_top=True),
        *some(6, Site.WALL, (0.4, 0.3, 0.4), (2.2, 2.0, 2.2)),
        *some(6, Site.CHAIR, (0.44, 0.44, 0.9), (0.44, 0.44, 0.9), is_a_seat=True),
        *some(2, Site.EASY_CHAIR, (0.6, 0.7, 0.9), (1.0, 0.9, 1.1), is_a_seat=True),
        *some(8, Site.SMALL, (0.05, 0.05, 0.01), (0.35, 0.25, 0.3)),
        *some(8, Site.PERSON, (0.44, 0.3, 1.7), (0.44, 0.3, 1.7)),
    ]


def reachable(size, boxes, start):
    """The points of a grid that someone can walk to."""
    x, y = np.meshgrid(*(np.arange(-side / 2, side / 2, GRAIN) for side in size), indexing="ij")
    free = (np.abs(x) < size[0] / 2 - RADIUS) & (np.abs(y) < size[1] / 2 - RADIUS)
    for low, high in boxes:
        beyond = [
            np.maximum(np.maximum(low[k] - at, at - high[k]), 0) for k, at in enumerate((x, y))
        ]
        free &= np.hypot(*beyond) > RADIUS
    reached, count = free & (np.hypot(x - start[0], y - start[1]) < 2 * GRAIN), 0
    while count < (count := reached.sum()):
        for axis in (0, 1):
            reached = free & (reached | np.roll(reached, 1, axis) | np.roll(reached, -1, axis))
    return np.column_stack([x[reached], y[reached]])


@pytest.mark.parametrize("seed", range(12))
def test_any_furniture_is_laid_out_so_that_nothing_overlaps_and_all_can_be_reached(seed):
    pieces = random_pieces(np.random.default_rng(seed))
    size, spots, is_crowded = lay_out_a_room(pieces)
    assert not is_crowded
    assert size.prod() < 180
    boxes = np.array([box_of(*pair) for pair in zip(pieces, spots, strict=True)])
    assert (np.abs(boxes[..., :2]) <= size / 2 + 1e-5).all()
    for one, other in combinations(boxes, 2):
        assert (np.minimum(one[1], other[1]) - np.maximum(one[0], other[0])).min() < 1e-5
    solid = [box for box, each in zip(boxes, pieces, strict=True) if each.site < Site.PERSON]
    floor = reachable(size, solid, (spots[0].x, spots[0].y - 0.6))
    for piece, spot, box in zip(pieces, spots, boxes, strict=True):
        ahead = np.array([np.cos(spot.heading), np.sin(spot.heading)])
        if piece.site in (Site.DOOR, Site.WINDOW, Site.HUNG, Site.WALL):
            assert np.abs(spot[:2] - ahead * piece.depth / 2).dot(np.abs(ahead)) == pytest.approx(
                size.dot(np.abs(ahead)) / 2, abs=0.02
            ), "its back is to a wall"
        if piece.site == Site.SMALL and spot.z:
            assert np.isclose(boxes[:, 1, 2], box[0, 2]).any(), "it stands on something"
        elif piece.site not in (Site.HUNG, Site.TABLE):
            stand = spot[:2] + ahead * (piece.depth / 2 + 0.3) * (piece.site != Site.PERSON)
            assert np.linalg.norm(floor - stand, axis=1).min() < 0.35, piece
    if seed < 3:
        assert lay_out_a_room(pieces).spots == spots


@pytest.mark.parametrize(
    ("name", "words"),
    [("Rocking Chair", "rocker"), ("Sofa", "couch"), ("Stove", "fire"), ("Fireplace", "hearth")],
)
def test_a_thing_answers_to_its_everyday_names(name, words):
    nouns = Nouns()
    assert words in nouns.kinds_of(nouns.head_of(tuple(name.lower().split())))


def test_every_noun_has_a_model_that_stands_on_its_origin_or_hangs_above_it(scene):
    nouns = Nouns()
    for noun in {word for words in KINDS.values() for word in words.split()}:
        if {"character", "room"}.isdisjoint(kinds := nouns.kinds_of(noun)):
            lowest = min(vertex.co.z for vertex in mesh_for(kinds).vertices)
            assert -0.02 < lowest < 0.03 or lowest > 0.5, noun


def test_a_body_fits_its_name_and_differs_from_the_others():
    women, men = (
        ("Mrs Hale", "Lady Bracknell", "Tom's Wife", "Maid"),
        ("Hale", "Sir Toby", "Butler"),
    )
    looks = [adult(variant_for("HUMAN", "person", name)) for name in (*women, *men)]
    assert [each.build.wears_skirts for each in looks] == [True] * 4 + [False] * 3
    assert len({(each.colours["top"], each.colours["skin"], each.hair) for each in looks}) == 7
    assert (guess_pronoun("Aunt George"), guess_pronoun("Sheriff")) == ("she", "")


def test_a_story_alone_gets_a_room_that_is_played_and_filmed_in_and_cleared_away(scene):
    scene.offbook.use_director = scene.offbook.use_story_length = True
    tell(
        "Room Kitchen\nPerson Ann\nPerson Tom\nTable Table\nChair Rocking Chair\nCup Cup\n"
        "Ann is in the rocker.\nTom is offstage.\nTom enters.\nTom takes the cup.\nTom exits left."
    )
    assert not texts(bake())
    ann, tom, kitchen = (scene.objects[name] for name in ("Ann", "Tom", "Kitchen"))
    Playback([ann, tom], exempt=[scene.objects["Door"]]).assert_clean()
    for frame in (1, 48):
        scene.frame_set(frame)
        assert 0.45 < (ann.matrix_world @ ann.pose.bones["Thigh.L"].head).z < 0.65, "on her seat"
    assert {"Door", "Left Doorway", "Spare Chair", "Floor", "Key Sun"} <= {*scene.objects.keys()}
    reasons = [shot.reason for shot in scene.offbook.shots]
    assert any("Tom enters" in each for each in reasons)
    assert {"Tom leaves", "Tom exits left"} & {*reasons}
    for shot in scene.offbook.shots:
        scene.frame_set(shot.first)
        x, y, _ = scene.camera.matrix_world.translation
        assert x < kitchen.dimensions.x / 2 and y < kitchen.dimensions.y / 2, "not in the wings"
    bpy.ops.offbook.clear()
    assert not (bpy.data.objects or bpy.data.meshes or bpy.data.lights)


def test_an_edit_to_the_header_lays_the_room_out_round_what_the_animator_has_moved(scene):
    def arranged(more):
        tell(f"Room Study\nTable Table\nStove Stove\n{more}\nWait.")
        with staged(scene):
            pass
        return {obj.name: obj.location.to_tuple(4) for obj in scene.objects}

    first = arranged("")
    assert arranged("Cup Cup").items() >= first.items()
    scene.objects["Table"].location = -1, 1, 0
    last = arranged("Door Hall Door\nHall Door at stage right\nDoor Front Door")
    assert last["Table"] == (-1, 1, 0)
    assert last["Hall Door"][0] < -scene.objects["Study"].dimensions.x / 2
    assert scene.objects["Right Wall"].dimensions.z > 2
    assert "Cup" not in last and "Door" not in last


def test_two_scenes_may_declare_the_same_names(scene):
    bpy.data.scenes.new("Other").collection.objects.link(bpy.data.objects.new("Tom", None))
    acted = act("Exterior Garden\nPerson Tom\nTom sits down.\nTom goes out.")
    assert not acted.warnings
    assert acted.did("sat down") == ["Spare Bench"]
    assert not acted.take.present[-1, acted.row("Tom.001")]


def test_in_the_animators_set_people_keep_their_marks_and_stand_ins_find_free_walls(scene):
    ground()
    room("Hall", [(0, 0), (7, 0), (7, 6), (0, 6)])
    thing("Dresser", (3.5, 5.7), (3, 0.5, 1))
    person("Mia", (6, 1))
    acted = act("Piano Piano\nMia in Hall\nPause.")
    assert acted.gap("Mia", (6, 1)) < 0.01
    x, y, _ = acted.at("Piano")
    assert min(x, 7 - x, 6 - y) < 0.4
    assert y < 5 or abs(x - 3.5) > 2.2
    assert "Rear Wall" not in scene.objects


def test_six_stand_ins_wear_six_colours():
    for first in range(0, 60, 6):
        company = [("man", f"Guard {number}") for number in range(first, first + 6)]
        tops = {adult(each).colours["top"] for each in variants_for(company, Nouns()).values()}
        assert len(tops) == 6
