"""Where data comes from, and one module per dataset."""
