"""The words and ranges that a `hits` request may use, with what each word is for."""

ATTRIBUTES = ("body", "reflex", "mind", "will")
APPROACHES = {
    "force": "overwhelm, break, endure",
    "finesse": "do precise, acrobatic or sleight-of-hand work",
    "focus": "analyse, hack, concentrate, keep a power steady",
    "fade": "sneak, escape, travel unseen",
    "face": "persuade, intimidate, read people, lie",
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
