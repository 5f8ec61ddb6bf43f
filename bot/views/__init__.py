"""Pure functions from results to screens."""
