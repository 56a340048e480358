"""Networks trained to maximise canonical correlation."""
