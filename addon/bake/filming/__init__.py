"""Writes a ShotList as cameras bound to markers, and makes things from it to look at."""
