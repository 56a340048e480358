"""`Auto`: a model that chooses among others on validation rows."""
