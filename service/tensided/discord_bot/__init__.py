"""The Discord bot. It holds no rule of either game, and imports only `tensided.client`."""
