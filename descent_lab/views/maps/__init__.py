"""What the views Rates and Basins share: a grid of runs, which arrives in tiles."""
