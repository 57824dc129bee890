"""`hits`: throw a pool and count the hits."""

from collections.abc import Sequence
from typing import NamedTuple

from tensided.core import names
from tensided.core.dice import Dice, Source
from tensided.core.refusals import AgainstRules

ATTRIBUTES = ("body", "reflex", "mind", "will")
APPROACHES = {
    "force": "overwhelm, break, endure",
    "finesse": "do precise, acrobatic or sleight-of-hand work",
    "focus": "analyse, hack, concentrate, keep a power steady",
    "fade": "sneak, escape, travel unseen",
    "face": "persuade, intimidate, read people, lie",
}
IGNORE_SCALE = ("face", "focus")
DIFFICULTIES = {
    1: "routine under pressure",
    2: "tricky",
    3: "hard",
    4: "extreme",
    5: "should not be possible",
}
SETBACK_ANSWERS = {
    "complication": "bring in a complication",
    "fact": "bring in a new fact",
    "cost": "offer what they wanted, at a cost",
}
COST_KINDS = ("wound", "heat", "other")
COUNTERS = ("wounds", "heat")

LOWEST_ATTRIBUTE = 1
HIGHEST_RATING = 5
EDGE_DICE = 2
MOST_EDGES = 2
CAP = 12

HITS_OF_FACE = (0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 2)


class Pool(NamedTuple):
    sources: Sequence[Source]
    dice: int
    automatic_hits: int
    ignores_scale: bool


class Throw(NamedTuple):
    pool: Pool
    faces: Sequence[int]
    origin: str

    @property
    def score(self) -> int:
        return self.pool.automatic_hits + sum(HITS_OF_FACE[face] for face in self.faces)


def edge(name: str) -> Source:
    return Source("edge", name, EDGE_DICE)


def build_pool(sources: Sequence[Source]) -> Pool:
    edges = [source.name for source in sources if source.kind == "edge"]
    if len(edges) > MOST_EDGES:
        raise AgainstRules(f"A pool takes two Edges at most, not {len(edges)}.", "/edges")
    if twice := names.repeated(edges):
        raise AgainstRules(f"The Edge {names.quoted(twice)} counts once: name it once.", "/edges")
    total = sum(source.dice for source in sources)
    ignores_scale = any(s.kind == "approach" and s.name in IGNORE_SCALE for s in sources)
    return Pool(sources, min(total, CAP), max(total - CAP, 0) // 2, ignores_scale)


def throw(pool: Pool, dice: Dice) -> Throw:
    return Throw(pool, dice.draw(pool.dice), dice.origin)


def is_setback(score: int) -> bool:
    return score == 0


def winner(actor: int, opponent: int) -> str:
    if actor == opponent:
        return "tie"
    return "actor" if actor > opponent else "opponent"


def outcome(score: int, difficulty: int | None, opponent: int | None) -> str | None:
    if is_setback(score):
        return "setback"
    if opponent is not None:
        return {"actor": "success", "opponent": "failure", "tie": "tie"}[winner(score, opponent)]
    if difficulty is None:
        return None
    return "success" if score >= difficulty else "failure"


def after_costs(score: int, actor_paid: bool, opponent_paid: bool) -> tuple[str, str]:
    """The winner and the actor's outcome once at least one side has paid a cost."""
    if actor_paid and not opponent_paid:
        return "actor", "success_at_cost"
    return "tie" if actor_paid else "opponent", "setback" if is_setback(score) else "failure"
