"""Notes, named takes, Review and the inspector."""
