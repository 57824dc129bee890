"""The export format, and the reading of an export."""
