"""Recognises a humanoid skeleton, and names its bones as the built-in person's are named."""

from typing import Any

from .names import body_part, words

_ENDS = {"Head": {"head"}, "Hand": {"hand", "wrist"}, "Foot": {"foot", "ankle"}}
_HELPER_WORDS = {"twist", "roll", "ik", "pole", "target"}
STANDS_STRAIGHT = 0.85  # the cosine between the legs and the trunk of one who stands upright


def map_humanoid(armature: Any) -> dict[str, Any] | None:
    """The pose bones by their role. Only heads, hands and feet need to be named."""
    bones = [bone for bone in armature.pose.bones if not _is_helper(bone)]
    roles = {}
    for role, sides in (("Head", [""]), ("Hand", ["L", "R"]), ("Foot", ["L", "R"])):
        for side in sides:
            names = {(word, side) for word in _ENDS[role]}
            found = next((bone for bone in bones if body_part(bone.name) in names), None)
            if found is None:
                return None
            roles[f"{role}.{side}" if side else role] = found

    hips = _common_ancestor(roles["Foot.L"], roles["Foot.R"], roles["Head"])
    chest = _common_ancestor(roles["Hand.L"], roles["Hand.R"])
    if hips is None or chest is None:
        return None
    for side in "LR":
        leg = _between(roles[f"Foot.{side}"], hips)
        arm = _between(roles[f"Hand.{side}"], chest)
        if len(leg) < 2 or len(arm) < 2:
            return None
        limbs = [*zip(("Shin", "Thigh"), leg, strict=False)]
        limbs += zip(("Forearm", "UpperArm", "Shoulder"), arm, strict=False)
        limbs += zip(("Toe",), roles[f"Foot.{side}"].children, strict=False)
        roles |= {f"{role}.{side}": bone for role, bone in limbs}

    # Some skeletons hang their thighs from the first bone of the spine.
    seat = _common_ancestor(roles["Foot.L"], roles["Foot.R"])
    roles |= dict(zip(("Spine",), reversed(_between(chest, seat)), strict=False))
    roles |= dict(zip(("Neck",), reversed(_between(roles["Head"], chest)), strict=False))
    roles |= {"Hips": hips} if chest == hips else {"Hips": hips, "Chest": chest}
    obeys_keys = not any(bone.constraints for bone in roles.values())
    return roles if obeys_keys and _stands_upright(roles) else None


def _is_helper(bone: Any) -> bool:
    return not _HELPER_WORDS.isdisjoint(words(bone.name))


def _common_ancestor(first: Any, *others: Any) -> Any:
    shared = (
        bone
        for bone in first.parent_recursive
        if all(bone in other.parent_recursive for other in others)
    )
    return next(shared, None)


def _between(end: Any, start: Any) -> list[Any]:
    """The bones between two, from the end inwards."""
    ancestors = end.parent_recursive
    chain = ancestors[: ancestors.index(start)] if start in ancestors else []
    return [bone for bone in chain if not _is_helper(bone)]


def _stands_upright(roles: dict[str, Any]) -> bool:
    at = {role: bone.bone.head_local for role, bone in roles.items()}
    hips = (at["Thigh.L"] + at["Thigh.R"]) / 2
    legs = hips - (at["Foot.L"] + at["Foot.R"]) / 2
    return bool(legs.normalized().dot((at["Head"] - hips).normalized()) > STANDS_STRAIGHT)
