"""The games. Each has a folder of its own, and a line in `registry`."""
