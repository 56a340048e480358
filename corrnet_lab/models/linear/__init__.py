"""Models that are solved directly."""
