"""Aids to training that are no model's own idea, and that any model can therefore take."""
