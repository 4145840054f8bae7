"""The half of Offbook that knows Blender."""


def register() -> None:
    """Add Offbook's properties, operators and panels to Blender."""


def unregister() -> None:
    """Take them all away again."""
