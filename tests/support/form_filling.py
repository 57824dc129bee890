"""Fills in a `can` entry at random, knowing only what the API says about fields."""

from tensided.client import fill

FIRST_TYPES = ("text", "integer", "boolean", "one", "many")


def _at(body, pointer):
    for name in pointer.split("/")[1:]:
        body = body.get(name) if isinstance(body, dict) else None
    return body


def _some(rng, among, most):
    return rng.sample(among, rng.randint(1, min(most, len(among), 3))) if among else None


def _faces(rng, count):
    highest = rng.choice((6, 10))
    return [rng.randint(1, highest) for _ in range(count)]


class Form:
    """`characters` are the ids of those that the caller can list."""

    def __init__(self, can, rng, characters):
        self.can, self.rng, self.characters = can, rng, characters
        self.fields = {field["pointer"]: field for field in can["fields"]}

    def value(self, field):
        """An ordinary value, or None if there is nothing to choose from."""
        rng, options = self.rng, [option["value"] for option in field.get("options", ())]
        characters = [each for each in self.characters if each not in field.get("exclude", ())]
        match field["type"]:
            case "text":
                return f"Text {rng.randrange(1000)}"
            case "integer":
                near_zero = min(max(0, field["min"]), field["max"])
                reach = rng.choice((1, 3, 3, 20))
                low, high = (
                    max(field["min"], near_zero - reach),
                    min(field["max"], near_zero + reach),
                )
                return rng.randint(low, high)
            case "boolean":
                return rng.random() < 0.5
            case "one":
                return rng.choice(options)
            case "many":
                return _some(rng, options + ["Unlisted"] * field.get("open", 0), field["max"])
            case "character":
                return rng.choice(characters) if characters else None
            case "characters":
                return _some(rng, characters, field["max"])
            case "modifiers":
                return [{"name": "Weather", "dice": rng.choice((-2, -1, 1, 2))}]
            case "faces":
                # Where other fields decide how many, `send` asks the service.
                return _faces(rng, field["max"]) if field["min"] == field["max"] else []
        raise AssertionError(f"a field of an unknown type: {field}")

    def extreme(self, pointer):
        """A value at one end of the field's range."""
        field = self.fields[pointer]
        if field["type"] == "integer":
            return self.rng.choice((field["min"], field["max"]))
        if field["type"] == "text":
            return "x" * self.rng.choice((1, field["max"]))
        if field["type"] == "many":
            unlisted = [f"Unlisted {n}" for n in range(field["max"] * field.get("open", 0))]
            return ([option["value"] for option in field["options"]] + unlisted)[: field["max"]]
        return self.value(field)

    def _applies(self, pointer, values):
        when = self.fields[pointer].get("when")
        return not when or _at(fill(self.can, values), when["pointer"]) in when["values"]

    def values(self, wanted):
        """Values for the required fields and, as far as they go together, for `wanted`."""
        values = {pointer: self.value(field) for pointer, field in self.fields.items()}
        required = [pointer for pointer, field in self.fields.items() if field["required"]]
        chosen = list(dict.fromkeys([*wanted, *required]))
        for pointer in reversed(wanted):
            if (when := self.fields[pointer].get("when")) and when["pointer"] in self.fields:
                values[when["pointer"]] = self.rng.choice(when["values"])
                chosen.insert(0, when["pointer"])
        values = {pointer: values[pointer] for pointer in chosen if values[pointer] is not None}
        for pointer in chosen:
            if pointer in values and self._applies(pointer, values):
                for other in self.fields[pointer].get("instead_of", ()):
                    values.pop(other, None)
        return {at: value for at, value in values.items() if self._applies(at, values)}

    def is_complete(self, values):
        """False if a required field had nothing to choose from."""
        replaced = {other for at in values for other in self.fields[at].get("instead_of", ())}
        return all(
            at in values or at in replaced or not self._applies(at, values)
            for at, field in self.fields.items()
            if field["required"]
        )


def send(caller, can, values, rng):
    """Sends an entry. Only a throw's own pool tells how many faces it takes, so this asks."""
    answer = caller.send(can["method"], can["path"], fill(can, values))
    while not answer.is_success and "faces_needed" in (problem := answer.json()):
        pointer = problem["errors"][0]["pointer"]
        assert values.get(pointer) == [], (can, values, problem)
        values = values | {pointer: _faces(rng, problem["faces_needed"])}
        answer = caller.send(can["method"], can["path"], fill(can, values))
    return answer
