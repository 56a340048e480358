"""CorrNetPlus, which draws partners together and pushes all other rows apart."""
