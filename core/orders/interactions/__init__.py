"""What the verbs that use props, seats, doors and partners have in common."""
