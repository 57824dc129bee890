"""How often each face has come up, for a table that doubts its dice."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from tensided.campaign.characters.access import knows_of
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.rolls.access import sees_roll, sees_throw
from tensided.campaign.rolls.records import RollRecord
from tensided.campaign.state import CampaignState
from tensided.campaign.storage import RollSearch
from tensided.wire.history import FaceCounts, FaceQuery

NEWEST_ROLLS = 500
# The test is sound once each face is expected five times.
_LEAST_TESTED = 50
_FACES = range(1, 11)


def p_value(counts: Sequence[int]) -> float:
    """The chi-square test's chance that fair dice look at least as uneven as these ten counts."""
    expected = sum(counts) / len(counts)
    x = sum((count - expected) ** 2 for count in counts) / expected
    # The closed form of the distribution's upper tail, for nine degrees of freedom.
    series = 1 + x / 3 + x**2 / 15 + x**3 / 105
    tail = math.erfc(math.sqrt(x / 2)) + math.sqrt(2 * x / math.pi) * math.exp(-x / 2) * series
    return min(tail, 1.0)


def _newest_rolls(state: CampaignState, character_id: str | None) -> list[RollRecord]:
    if character_id is not None:
        character = state.get(CharacterRecord, character_id)
        if character is None or not knows_of(state, character):
            return []
    rolls = state.storage.find_rolls(RollSearch(NEWEST_ROLLS, character_id=character_id))
    if not state.is_gm:
        # Only for these does it matter who owns each side.
        state.load_references(each for each in rolls if each.secret or each.visibility != "table")
    return [roll for roll in rolls if sees_roll(state, roll)]


def _drawn(state: CampaignState, roll: RollRecord, character_id: str | None) -> Iterator[int]:
    for side in roll.sides:
        counts = character_id in (None, side.character_id) and sees_throw(state, roll, side)
        if counts and side.throw and side.throw.origin != "entered":
            yield from side.throw.faces
            for spend in side.throw.spends:
                yield from spend.faces


def count(state: CampaignState, query: FaceQuery) -> FaceCounts:
    rolls = 0
    seen: Counter[int] = Counter()
    for roll in _newest_rolls(state, query.character_id):
        state.checkpoint()
        if faces := list(_drawn(state, roll, query.character_id)):
            rolls += 1
            seen.update(faces)
    dice = seen.total()
    answer: FaceCounts = {"rolls": rolls, "dice": dice, "faces": [seen[face] for face in _FACES]}
    if dice:
        answer["mean"] = sum(face * seen[face] for face in _FACES) / dice
    if dice >= _LEAST_TESTED:
        answer["p_value"] = p_value(answer["faces"])
    return answer
