"""The report of `task=embed`."""
