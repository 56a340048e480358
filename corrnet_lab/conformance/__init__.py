"""What every model promises, as checks that run on any class."""
