"""`totals`: throw a pool, add the dice, and spend to improve them."""
