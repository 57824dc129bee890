"""Every game that the service referees."""

from tensided.campaign.game import Game
from tensided.games.hits.game import HITS
from tensided.games.totals.game import TOTALS

GAMES: dict[str, Game] = {game.name: game for game in (HITS, TOTALS)}
