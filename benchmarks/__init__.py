"""Speed measurements. `scripts/bench` runs them."""
