"""`totals`: throw a pool, add the dice, and spend to improve them."""

from collections.abc import Sequence
from typing import NamedTuple

from tensided.core import limits, names
from tensided.core.dice import Dice, Source, least_trusted
from tensided.core.refusals import AgainstRules, Invalid, LimitReached

ABILITIES = {
    "perception": "notice, recall, connect clues",
    "stealth": "keep others from knowing where you are or what you did",
    "aim": "target someone or something",
    "dodge": "avoid a blow or another danger",
    "strength": "apply physical might",
    "toughness": "withstand damage or a harmful effect",
    "influence": "get people, or the world, to act for you",
    "self_control": "resist acting against your interest, or being changed",
}
INTENTS = {
    "move_self": "get somewhere hard to reach",
    "stun": "stun an opponent",
    "damage": "damage an object",
    "move_other": "move someone or something",
    "prevent_damage": "protect someone or something",
    "prevent_action": "stop another's action",
    "hide_action": "hide the real action behind another",
    "create_advantage": "set up a later action",
    "other": "anything else",
}
EFFECTS = {
    "stun": "stun",
    "damage": "structure",
    "move_other": "push",
    "create_advantage": "advantage",
}
AFTER_SPENDS = {
    "hero_point": "re-roll one die",
    "drama_trait": "re-roll one die and add one; the GM gains a Drama Token",
    "progression": "borrow a Power for this roll",
}
BEFORE_SPENDS = ("advantage", "hero_point", "progression")
DIFFICULTIES = {15: "moderately hard", 25: "low super-human"}
DEFENSES = ("dodge", "toughness")
TIES = ("opponent", "actor")
COUNTERS = ("hero_points", "progression_tokens", "stun", "structure")

ORDINARY_RATING = 2
TOKENS_NEEDED = 3
SUCCESS_STEP = 10
# An Advantage is 2 dice for one action, or 1 die for each of three.
ADVANTAGE_USES = {2: 1, 1: 3}

HERO_POINT = Source("hero_point", None, 1)


class Pool(NamedTuple):
    sources: Sequence[Source]
    dice: int
    flat: int


class Die(NamedTuple):
    face: int
    replaced: tuple[int, ...] = ()
    added_by: str | None = None


class Spend(NamedTuple):
    """A spend after the throw. Those made before it are sources of the pool."""

    kind: str
    name: str | None = None
    die: int | None = None
    dice: int = 0
    flat: int = 0

    @property
    def rerolls(self) -> bool:
        return self.kind != "progression"

    @property
    def added_dice(self) -> int:
        return 1 if self.kind == "drama_trait" else self.dice


class Throw(NamedTuple):
    pool: Pool
    dice: Sequence[Die]
    spends: tuple[Spend, ...]
    origin: str

    @property
    def flat(self) -> int:
        return self.pool.flat + sum(spend.flat for spend in self.spends)

    @property
    def score(self) -> int:
        return self.flat + sum([die.face for die in self.dice])


def build_pool(sources: Sequence[Source]) -> Pool:
    dice = flat = spends = 0
    powers = []
    for source in sources:
        dice += source.dice
        flat += source.flat
        spends += source.kind in BEFORE_SPENDS
        if source.kind in ("power", "progression"):
            powers.append(source.name)
    if dice > limits.DICE:
        raise Invalid(f"The pool comes to {dice} dice; the most is {limits.DICE}.", "")
    if spends > limits.SPENDS:
        raise Invalid(f"The pool makes {spends} spends; the most is {limits.SPENDS}.", "")
    if twice := names.repeated(powers):
        raise AgainstRules(f"The Power {names.quoted(twice)} counts once: name it once.", "")
    return Pool(sources, max(dice, 1), flat)


def throw(pool: Pool, dice: Dice) -> Throw:
    return Throw(pool, [Die(face) for face in dice.draw(pool.dice)], (), dice.origin)


def check_spend(throw: Throw, spend: Spend) -> Spend:
    """Refuses a spend that `throw` does not allow; else gives it back with its die chosen."""
    made = len(throw.spends) + sum(source.kind in BEFORE_SPENDS for source in throw.pool.sources)
    if made >= limits.SPENDS:
        raise LimitReached(f"A throw takes {limits.SPENDS} spends at most.", "")
    if len(throw.dice) + spend.added_dice > limits.DICE:
        raise LimitReached(f"A throw holds {limits.DICE} dice at most, added ones included.", "")
    if spend.name is not None:
        _check_first_use(throw, spend.kind, spend.name)
    if not spend.rerolls:
        return spend
    if spend.die is None:
        faces = [die.face for die in throw.dice]
        return spend._replace(die=faces.index(min(faces)))
    if not 0 <= spend.die < len(throw.dice):
        last = len(throw.dice) - 1
        raise AgainstRules(f"There is no die {spend.die}: choose from 0 to {last}.", "/die")
    return spend


def _check_first_use(throw: Throw, kind: str, name: str) -> None:
    lent = kind == "progression"
    kinds = ("power", "progression") if lent else (kind,)
    used: list[Source | Spend] = [*throw.pool.sources, *throw.spends]
    if names.key(name) in {names.key(each.name or "") for each in used if each.kind in kinds}:
        what = "Power" if lent else "Drama Trait"
        raise AgainstRules(f"The {what} {names.quoted(name)} works once per roll.", "/name")


def improve(throw: Throw, spend: Spend, dice: Dice) -> Throw:
    spend = check_spend(throw, spend)
    faces = list(dice.draw(spend.rerolls + spend.added_dice))
    origin = least_trusted(throw.origin, dice.origin) if faces else throw.origin
    thrown = list(throw.dice)
    if spend.die is not None:
        old = thrown[spend.die]
        thrown[spend.die] = Die(faces.pop(0), (*old.replaced, old.face), old.added_by)
    thrown += [Die(face, (), spend.kind) for face in faces]
    return Throw(throw.pool, thrown, (*throw.spends, spend), origin)


def is_shot(sources: Sequence[Source]) -> bool:
    return any(source.kind == "ability" and source.name == "aim" for source in sources)


def margin_needed(opposed: bool, ties: str | None) -> int:
    """Against an opponent the actor's score is their Difficulty, so they take equal scores."""
    return 1 if opposed and ties != "actor" else 0


def additional_successes(margin: int) -> int:
    return max(margin, 0) // SUCCESS_STEP


def effect(intent: str | None, additional: int) -> tuple[str, int] | None:
    """The kind and amount of what a success does."""
    if intent not in EFFECTS:
        return None
    return EFFECTS[intent], 1 if intent == "create_advantage" else 1 + additional
