"""The settings, panels and overlay of the Crowd role."""
