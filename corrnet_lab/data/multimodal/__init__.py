"""Words and sentences of two languages, as vectors, with the images that they share."""
