"""The list of dead code, and the baseline that a team accepts."""
