"""A scene as a file: a Python script, a GIF or an image. hosts/recording makes the HTML."""
