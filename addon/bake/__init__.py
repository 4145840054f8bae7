"""Writing a Take as ordinary Blender data, and clearing it again."""
