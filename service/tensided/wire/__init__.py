"""The wire shapes, and their translation to and from the rules."""
