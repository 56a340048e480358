"""Whether views are related beyond chance, given how their rows depend on each other."""
