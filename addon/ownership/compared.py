"""Which of a Blender type's properties can hold an animator's work."""

import re
from typing import Any, NamedTuple

# What is selected, folded or in view is nobody's work.
_EDITOR_STATE = re.compile(
    r"select(_.*)?|active(_.*)?|.*_active_slot|paint_clone_slot|show_expanded.*|use_pin|is_solo"
    r"|tag|use_extra_user|is_runtime_data|preview|use_tweak_mode|is_active|is_valid|bl_.*"
)
# By type: more of the editors' state, and what only repeats or follows from other properties.
_LEFT_OUT = {
    "ID": {"original", "library", "library_weak_reference", "override_library"},
    "Action": {"layers", "fcurves", "groups", "id_root", "frame_range"},
    "ActionGroup": {"channels", "colors", "color_set"},
    "ActionSlot": {"identifier"},
    "AnimData": {"action_slot", "action_slot_handle", "action_suitable_slots"}
    | {"last_slot_identifier"},
    "NlaStrip": {"action_slot", "action_suitable_slots", "last_slot_identifier"}
    | {"action_slot_handle"},
    "FCurve": {"color", "hide", "group", "keyframe_points"},
    "Keyframe": {"co_ui"},
    "Object": {"matrix_world", "matrix_local", "matrix_basis", "dimensions"},
    "PoseBone": {"matrix", "matrix_basis", "bone", "child", "hide"},
    "Bone": {"children", "collections", "hide"},
    "Armature": {"edit_bones", "collections_all"},
    "Mesh": {
        "texspace_location",
        "texspace_size",
        # Reading these adds layers to the mesh, which Blender may name from memory that it freed.
        "uv_layer_clone",
        "uv_layer_stencil",
        "uv_layer_clone_index",
        "uv_layer_stencil_index",
    },
    "Material": {"texture_paint_images", "texture_paint_slots"},
    "Collection": {"objects", "all_objects", "children"}
    | {"collection_objects", "collection_children"},
    "Node": {"internal_links", "location_absolute", "height", "width"},
    "NodesModifier": {"node_warnings", "panels"},
    "Sound": {"packed_file"},
    "NodeTree": {"interface"},
    "Scene": {"objects", "frame_current", "frame_subframe", "frame_float", "cursor"}
    | {"tool_settings", "keying_sets_all", "transform_orientation_slots"},
    # Blender complains when these are read in a new scene.
    "FFmpegSettings": {"ffmpeg_preset"},
    "View3DShading": {"wireframe_color_type"},
    "ColorManagedInputColorspaceSettings": {"name"},
    "ColorManagedSequencerColorspaceSettings": {"name"},
    "ViewLayer": {"objects", "layer_collection", "depsgraph"},
    "SequenceEditor": {"sequences_all", "strips_all", "meta_stack"},
}


class Value(NamedTuple):
    name: str
    type: str
    length: int


class Plan(NamedTuple):
    """The properties of one type that are read."""

    values: list[Value]
    pointers: list[str]
    collections: list[str]


_plans: dict[str, Plan] = {}


def plan_for(struct: Any) -> Plan:
    rna = struct.bl_rna
    if rna.identifier not in _plans:
        left_out, base = {"rna_type"}, rna
        while base:
            left_out |= _LEFT_OUT.get(base.identifier, set())
            base = base.base
        plan = _plans[rna.identifier] = Plan([], [], [])
        for each in rna.properties:
            name = each.identifier
            is_obsolete = getattr(each, "is_deprecated", False)
            if name in left_out or each.is_hidden or is_obsolete or _EDITOR_STATE.fullmatch(name):
                continue
            if each.type == "POINTER":
                plan.pointers.append(name)
            elif each.type == "COLLECTION":
                plan.collections.append(name)
            elif not each.is_readonly:
                plan.values.append(Value(name, each.type, getattr(each, "array_length", 0)))
    return _plans[rna.identifier]
