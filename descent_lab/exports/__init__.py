"""A scene as a file: CSV, a Python script or a GIF. The HTML file is made in ui/offline.py."""
