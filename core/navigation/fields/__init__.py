"""The navigator of crowds' members, who share flow fields."""
