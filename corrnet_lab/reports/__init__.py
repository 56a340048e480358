"""Tables, figures and summaries, made from records."""
