"""Chat commands in a campaign: names from the sheet and the cast, turned into a stored roll."""
