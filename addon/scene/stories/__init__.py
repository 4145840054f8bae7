"""What stories need to know of a scene."""
