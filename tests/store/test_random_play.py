"""Random play: every role tries every action, and the ledger is checked after each.

Choices are seeded and faces are always entered, so that a run can be repeated.
"""

import json
import random
from collections import Counter

import pytest

from tensided.client import fill
from tests.support.callers import HEROES, Party
from tests.support.sample_campaigns import export, imported, renumbered, snapshot
from tests.support.shortcuts import at, offers, side, stored_state

STEPS = 25
SECRET_NAME = "Xyzzy"
# Left to chance alone, most rolls would be voided or corrected before anything came of them.
WEIGHTS = {"throw": 12, "setback": 8, "cost": 20, "spend": 3, "settle": 6, "reopen": 4, "roll": 6}
FAVOURITES = {"Offer a cost": 30, "Accept the cost": 60}
ROLL_EVENTS = {f"roll.{step}" for step in ("created", "thrown", "corrected", "settled", "voided")}
IN_BOTH_GAMES = ROLL_EVENTS | {"hidden", "forbidden", "not_found", "stale_version", "wrong_state"}
MUST_REACH = {
    "hits": IN_BOTH_GAMES | {"roll.setback", "roll.cost", "success_at_cost", "paid", "paid back"},
    "totals": IN_BOTH_GAMES
    | {"roll.spent", "roll.reopened", "paid", "paid back", "effect", "effect undone"}
    | {"Advantage won", "Advantage used", "drama_token.changed", "learned", "unlearned"},
}


def value_for(field, rng):
    choices = [option["value"] for option in field.get("options", ())]
    match field["type"]:
        case "one":
            return rng.choice(choices)
        case "many":
            return rng.sample(choices, rng.randint(1, field["max"]))
        case "integer":
            return rng.randint(max(field["min"], -3), min(field["max"], 3))
        case "boolean":
            return rng.random() < 0.5
    return "Something happens"


def completed(can, rng):
    asked = [field for field in can["fields"] if field["required"] or rng.random() < 0.4]
    return fill(can, {field["pointer"]: value_for(field, rng) for field in asked})


class RandomPlay:
    def __init__(self, url, game, reached):
        self.game, self.reached, self.steps = game, reached, 0
        party = Party(url, game)
        self.gm, self.ana, self.ben = self.members = party.gm, party.ana, party.ben
        rich = {**HEROES[game], "name": "Rook"}
        if game == "totals":
            quick = [{"name": name, "dice": 1, "tokens_needed": 1} for name in ("Leap", "Glow")]
            rich["sheet"] = rich["sheet"] | {"learning": quick}
            rich["counters"] = {"hero_points": 3, "progression_tokens": 9, "structure": 2}
            # The server throws its defence, but no shot comes near it.
            party.npc("Wall", kind="object", sheet={"abilities": {"toughness": 60}})
        self.editable = [party.hero, self.gm.post("/characters", rich | {"owner_id": self.ben.id})]
        self.editable.append(party.npc(**rich | {"name": "Robot"}))
        party.npc(**rich | {"name": SECRET_NAME, "visibility": "gm"})
        self.rolls, self.characters = {}, {}
        self.deltas, self.paid, self.seen = Counter(), Counter(), 0
        self.ledger_matches_counters()

    def send(self, caller, method, path, body, rng):
        """Learns from the refusals how many faces each throw needs, and enters them."""
        places = [body[name] for name in ("actor", "opponent") if name in (body or ())]
        places = [each for each in places if set(each) != {"character_id"} and "wait" not in each]
        for place in [body] if path.endswith(("throws", "spends")) else places:
            place["faces"] = []
        while True:
            answer = caller.send(method, path, body)
            problem = {} if answer.is_success else answer.json()
            if "faces_needed" not in problem:
                print(f"{self.members.index(caller)} {method} {path} {body}: {answer.status_code}")
                return answer
            highest = rng.choice((6, 6, 10)) if self.game == "hits" else 10
            faces = [rng.randint(1, highest) for _ in range(problem["faces_needed"])]
            body = fill({"body": body}, {problem["errors"][0]["pointer"]: faces})

    def send_expecting_success(self, caller, can, body, rng):
        answer = self.send(caller, can["method"], can["path"], body, rng)
        assert answer.is_success, (can, body, answer.text)
        return answer.json()

    def press(self, caller, subject, rng):
        answer = caller.send("GET", at(subject))
        if cans := answer.json().get("can"):
            odds = [FAVOURITES.get(each["label"], WEIGHTS.get(each["action"], 1)) for each in cans]
            [can] = rng.choices(cans, odds)
            return self.send_expecting_success(caller, can, completed(can, rng), rng)
        return None

    def new_roll(self, rng):
        """A character's own form, filled in, and often aimed at another character."""
        active = [each for each in self.characters.values() if not each["archived"]]
        [character] = rng.choices(active, [3 if "owner_id" in each else 1 for each in active])
        owners = [each for each in self.members if each.id == character.get("owner_id")]
        caller = rng.choice([self.gm, *owners, *owners])
        can = rng.choice(offers(caller.get(at(character)), "roll"))
        body = completed(can, rng)
        other = rng.choice(caller.all("/characters"))
        if body.get("visibility") != "gm" and rng.random() < 0.4:
            body = {**body, "difficulty": None, "opponent": side(other)}
        elif self.game == "totals":
            intent = rng.choice(("stun", "damage", "create_advantage"))
            body |= {"difficulty": 2, "intent": intent, "target_id": other["id"]}
            body["advantage"] = {"dice": rng.randint(1, 2)}
        return self.send_expecting_success(caller, can, body, rng)

    def any_roll(self, rng):
        live = [each for each in self.rolls.values() if each["status"] != "void"]
        return rng.choice(live[-4:] if live and rng.random() < 0.9 else [*self.rolls.values()])

    def a_roll_is_played_by_its_buttons(self, rng):
        roll = self.new_roll(rng)
        for _ in range(rng.randint(2, 6)):
            self.press(rng.choice([*self.members, self.gm]), roll, rng)
            self.ledger_matches_counters()

    def someone_presses_a_button(self, rng):
        character = rng.choice([*self.characters.values()])
        subject = self.any_roll(rng) if self.rolls and rng.random() < 0.7 else character
        for caller in rng.sample(self.members, 3):
            if self.press(caller, subject, rng):
                break

    def a_void_straight_after_a_roll_restores_everything(self, rng):
        def holdings():
            kept = ("counters", "progress")
            characters = [[each.get(name) for name in kept] for each in self.characters.values()]
            powers = [each["sheet"]["powers"] for each in self.characters.values()]
            return characters, powers, self.gm.all("/advantages"), self.gm.all("/drama-tokens")

        before = holdings()
        roll = self.new_roll(rng)
        for _ in range(rng.choice((0, 3, 4))):
            roll = self.press(self.gm, roll, rng)
            self.ledger_matches_counters()
        if roll["status"] != "void":
            self.gm.post(at(roll, "void"))
        self.ledger_matches_counters()
        assert holdings() == before

    def what_is_refused_changes_nothing(self, rng):
        """Anyone sends what only some may, or what was offered a while ago, or too much of it."""
        fresh = self.gm.get(at(self.new_roll(rng)))
        subjects = [fresh, fresh, *rng.sample([*self.characters.values()], 2)]
        subjects += [self.any_roll(rng)] if self.rolls else []
        before = stored_state(self.gm)
        for _ in range(5):
            can = rng.choice(rng.choice(subjects)["can"])
            body, path = completed(can, rng), can["path"]
            if can["action"] == "roll":
                # Its actor is paid for before its opponent is refused.
                body |= {"difficulty": None, "opponent": side(self.editable[0], powers=["None"])}
            elif can["action"] == "adjust":
                body["delta"] = -rng.randint(1, 20)
            elif rng.random() < 0.4:
                body["version"] -= 1
            elif can["method"] == "POST":
                path, body = f"{path.rpartition('/')[0]}/reopen", {}
            caller = rng.choice([*self.members, self.gm])
            answer = self.send(caller, can["method"], path, body, rng)
            if answer.is_success:
                break
            assert answer.status_code < 500
            assert stored_state(self.gm) == before
            self.reached[answer.json()["code"]] += 1

    def the_gm_rearranges_the_table(self, rng):
        gm = self.gm
        edits = (
            {"owner_id": rng.choice((self.ana.id, self.ben.id, self.ben.id, ""))},
            {"visibility": rng.choice(("table", "name", "gm"))},
            {"archived": rng.random() < 0.3, "name": f"Name {self.steps}"},
        )
        gm.patch(at(rng.choice(self.editable)), rng.choice(edits))
        ties, free = rng.choice(("actor", "opponent")), rng.random() < 0.5
        gm.patch("/campaign", {"settings": {"ties": ties, "players_edit_sheets": free}})
        gm.patch(f"/members/{self.ana.id}", {"role": "gm" if rng.random() < 0.1 else "player"})
        if self.game == "totals":
            holder = rng.choice(("", *self.characters))
            gm.post(
                "/advantages", {"name": "Cover", "dice": rng.randint(1, 2), "holder_id": holder}
            )
            if rng.random() < 0.3:
                gm.delete(f"/advantages/{rng.choice(gm.all('/advantages'))['id']}")
            for token in gm.all("/drama-tokens")[:1]:
                gm.post(f"/drama-tokens/{token['id']}/spend")

    def record(self, event):
        self.reached[event["kind"]] += 1
        if roll := event.get("roll"):
            self.rolls[roll["id"]] = roll
            self.reached[roll.get("outcome")] += 1
        elif event["kind"] == "counter.changed":
            counter, delta = event["counter"], event["delta"]
            self.deltas[event["character_id"], counter] += delta
            if roll := self.rolls.get(event.get("roll_id")):
                self.paid[roll["id"], counter] += delta
                if counter in ("stun", "structure"):
                    self.reached["effect" if roll["status"] == "settled" else "effect undone"] += 1
                else:
                    self.reached["paid back" if roll["status"] == "void" else "paid"] += 1
        elif event["kind"] == "advantage.created" and "Cover" not in event["text"]:
            self.reached["Advantage won"] += 1
        elif event["kind"] == "advantage.changed" and event["text"].endswith("used"):
            self.reached["Advantage used"] += 1

    def ledger_matches_counters(self):
        events, start = self.gm.events(self.seen), self.seen
        if not events:
            return
        self.seen = events[-1]["seq"]
        for event in events:
            self.record(event)
        for now in self.gm.all("/characters") + self.gm.all("/characters", archived="true"):
            gained = len(now["sheet"]["powers"]) - len(
                self.characters.get(now["id"], now)["sheet"]["powers"]
            )
            self.reached["learned" if gained > 0 else "unlearned"] += bool(gained)
            self.characters[now["id"]] = now
            for counter, value in now["counters"].items():
                assert 0 <= value == self.deltas[now["id"], counter]
        for roll in self.rolls.values():
            for counter in ("hero_points", "progression_tokens"):
                throws = [roll.get(name, {}) for name in ("actor", "opponent")]
                cost = sum(each.get("costs", {}).get(counter, 0) for each in throws)
                assert self.paid[roll["id"], counter] == (0 if roll["status"] == "void" else -cost)
        self.secrets_hold(self.ben.events(start))

    def secrets_hold(self, events):
        assert SECRET_NAME not in json.dumps(events)
        for event in events:
            self.reached["hidden"] += event["kind"] == "hidden"
            if roll := event.get("roll"):
                assert roll["visibility"] != "gm"
                assert not (roll["secret"] and "difficulty" in roll)

    def play(self, rng):
        steps = (
            self.a_roll_is_played_by_its_buttons,
            self.someone_presses_a_button,
            self.a_void_straight_after_a_roll_restores_everything,
            self.what_is_refused_changes_nothing,
            self.the_gm_rearranges_the_table,
        )
        for _ in range(STEPS):
            self.steps += 1
            rng.choice(steps)(rng)
            self.ledger_matches_counters()
        moved = imported(self.gm.url, export(self.gm))
        assert renumbered(snapshot(moved)) == renumbered(snapshot(self.gm))


@pytest.mark.parametrize("game", ["totals", "hits"])
def test_the_ledger_matches_the_counters_through_random_play(server, game):
    """Plays three campaigns, and more until all of `MUST_REACH` has happened.

    Each database gets its own seeds, so between them they cover more.
    """
    reached, database = Counter(), server.database_url.partition(":")[0]
    for number in range(1, 16):
        RandomPlay(server.url, game, reached).play(random.Random(f"{database}/{number}"))
        if number >= 3 and MUST_REACH[game] <= set(+reached):
            break
    assert MUST_REACH[game] <= set(+reached), reached
