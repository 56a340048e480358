"""Running one config, and the store of fits and records."""
