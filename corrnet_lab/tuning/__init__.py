"""The one search: which settings it tries, and which of them wins."""
