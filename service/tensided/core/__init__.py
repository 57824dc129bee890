"""Dice, chances, names, limits, refusals and the command grammar, on the standard library alone."""
