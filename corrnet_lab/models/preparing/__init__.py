"""What is done to views before any model sees them: scaling counts, and removing a condition."""
