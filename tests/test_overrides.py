"""The lists of an agent that is a library override."""

import bpy
import pytest
from support.staging import agent, goal

ADDED = 5


@pytest.fixture
def override(scene, tmp_path):
    """Each of its lists has one row in the linked file, and it has two goals there."""
    original = agent((0, 0), (3, 3), name="Mia")
    goal(original, "WAIT")
    original.offbook.hand_ranges.add()
    group = original.offbook.groups.add()
    group.name = "Tour"
    group.stops.add()
    library = str(tmp_path / "library.blend")
    bpy.ops.wm.save_as_mainfile(filepath=library)
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(library, link=True) as (_, wanted):
        wanted.objects = ["Mia"]
    bpy.context.scene.collection.objects.link(wanted.objects[0])
    obj = wanted.objects[0].override_create(remap_local_usages=True)
    bpy.context.view_layer.objects.active = obj
    return obj


@pytest.mark.every_blender
def test_ranges_and_stops_that_are_added_survive_saving(override, tmp_path):
    for number in range(ADDED):
        override.offbook.hand_ranges.add().start_frame = number + 1
        override.offbook.groups[0].stops.add()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    settings = bpy.data.objects["Mia", None].offbook
    assert [each.start_frame for each in settings.hand_ranges] == list(range(ADDED + 1))
    assert len(settings.groups[0].stops) == ADDED + 1


def test_changing_a_linked_row_is_refused_in_words(override):
    def refused(operator, **options):
        with pytest.raises(RuntimeError, match=r"^Error: That is listed in the linked file"):
            operator(**options)

    refused(bpy.ops.offbook.remove_goal)
    refused(bpy.ops.offbook.move_goal, direction="DOWN")
    refused(bpy.ops.offbook.remove_hand_range, index=0)
    override.offbook.role = "CROWD"
    refused(bpy.ops.offbook.edit_direction, items="GROUP", edit="REMOVE")
    assert [each.kind for each in override.offbook.goals] == ["GO_TO", "WAIT"]
