"""What crowds' members show: shared poses for the many, and close-ups for the few."""
