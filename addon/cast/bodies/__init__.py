"""What each kind looks like: skeletons, shapes and colours."""
