"""The user's own views, from the files that people save."""
