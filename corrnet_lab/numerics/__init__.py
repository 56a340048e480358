"""Array routines that models and tasks share. None of them needs torch."""
