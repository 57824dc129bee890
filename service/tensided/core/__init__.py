"""The two games, their dice and their odds: pure functions over frozen values."""
