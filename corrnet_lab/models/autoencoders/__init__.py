"""Networks that learn by reconstructing their views."""
