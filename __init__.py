"""Offbook: direct characters in Blender. Scripts use `offbook.api`."""


def register() -> None:
    """Switch the add-on on. Imported late, so that `api` loads without Blender."""
    from . import addon

    addon.register()


def unregister() -> None:
    """Switch the add-on off."""
    from . import addon

    addon.unregister()
