"""Pure play: a campaign's state goes in, and changes and events come out. It names no game."""
