"""`task=embed` and `task=apply`, on the user's own views."""
