"""What the tool writes: a map's table, and its picture as an image or a web page."""
