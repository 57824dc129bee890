"""`hits`: throw a pool and count the hits."""
