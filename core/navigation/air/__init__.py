"""The navigator of those who fly or swim."""
