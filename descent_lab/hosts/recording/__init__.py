"""The page in one HTML file, answered from a recording."""
