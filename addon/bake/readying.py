"""What comes before Offbook looks at what it has written in a scene."""

from typing import Any

from bpy.app.handlers import persistent

from ..baked.crowds import sort_out_copies
from .filming.clearing import note_own_camera
from .format_1 import upgrade


def ready(scene: Any) -> None:
    """It changes nothing that shows, so it needs no undoing."""
    if scene.library is None:
        upgrade()
        sort_out_copies(scene)
        note_own_camera(scene)


@persistent  # type: ignore[untyped-decorator]
def upgrade_file(*_: Any) -> None:
    upgrade()
