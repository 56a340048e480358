"""The one training loop of all neural models, and its fast path."""
