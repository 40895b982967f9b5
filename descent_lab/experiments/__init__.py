"""Scene to results. Nothing here draws."""
