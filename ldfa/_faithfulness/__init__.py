"""How faithful a map is to its data, for `assess`, the tool and the reproduction alike."""
