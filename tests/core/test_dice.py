import hashlib
import random
from collections import Counter
from itertools import cycle, islice

from tensided.core.dice import SERVER_DICE, RandomDice, SeededDice

FACES = range(1, 11)


def test_each_face_comes_from_as_many_bytes_as_any_other():
    """With `byte % 10` alone, the faces 1 to 6 would each come from 26 bytes and the rest 25."""
    outcomes = Counter()
    for byte in range(256):
        # A skipped byte shows as the two faces that follow it.
        stream = iter([bytes([byte, 0, 1])])
        first, second = RandomDice(lambda _, stream=stream: next(stream)).draw(2)
        outcomes[first if second == 1 else "skipped"] += 1
    assert outcomes == {**dict.fromkeys(FACES, 25), "skipped": 6}


def test_a_run_of_skipped_bytes_costs_no_die():
    stream = cycle([255] * 40 + [3])
    assert list(RandomDice(lambda size: bytes(islice(stream, size))).draw(5)) == [4] * 5


def test_a_million_faces_are_even():
    counts = Counter(RandomDice(random.Random(1).randbytes).draw(1_000_000))
    # 27.9 is the 99.9th percentile of chi-squared. Modulo bias would give about 366.
    assert sum((counts[face] - 100_000) ** 2 / 100_000 for face in FACES) < 27.9


def test_the_servers_dice_show_every_face_and_no_other():
    assert set(SERVER_DICE.draw(5_000)) == set(FACES)


def documented(seed, step, count):
    stream = hashlib.shake_256(f"{seed}/{step}".encode()).digest(2_000)
    return [byte % 10 + 1 for byte in stream if byte < 250][:count]


def faces(throw):
    return [die["face"] for die in throw["dice"]]


def test_seeded_faces_follow_the_documented_recipe():
    for seed in ("", "example", "ünï/code", *map(str, range(200))):
        dice = SeededDice(seed, 3)
        assert [*dice.draw(200), *dice.draw(0), *dice.draw(200)] == documented(seed, 3, 400)


def test_the_actor_draws_first_and_entered_faces_draw_nothing(anyone):
    body = {"game": "totals", "seed": "s", "opponent": {"pool": {"dice": 3}}}
    roll = anyone.post("/resolve/opposed", {**body, "actor": {"pool": {"dice": 2}}})
    assert faces(roll["actor"]) + faces(roll["opponent"]) == documented("s", 0, 5)
    roll = anyone.post("/resolve/opposed", {**body, "actor": {"pool": {"dice": 1}, "faces": [4]}})
    assert faces(roll["opponent"]) == documented("s", 0, 3)
    assert (roll["actor"]["dice_from"], roll["opponent"]["dice_from"]) == ("entered", "seed")


def test_a_spends_seed_counts_the_after_spends_of_both_sides(anyone):
    side = {"pool": {"dice": 2, "hero_points": 1}}
    roll = anyone.post("/resolve/opposed", {"game": "totals", "actor": side, "opponent": side})
    for step, name in enumerate(("opponent", "actor", "opponent"), 1):
        spend = {"kind": "drama_trait", "name": f"trait {step}", "die": 0}
        body = {"roll": roll, "side": name, "spend": spend, "seed": 7}
        roll = anyone.post("/resolve/improve", body)
        assert [faces(roll[name])[0], faces(roll[name])[-1]] == documented(7, step, 2)


def test_a_throw_reports_its_least_trustworthy_origin(anyone):
    roll = anyone.post("/resolve", {"game": "totals", "pool": {"dice": 2}})
    origins = [roll["actor"]["dice_from"]]
    for source in ({}, {"seed": "s"}, {}, {"faces": [3], "seed": "s"}, {"seed": "s"}):
        body = {"roll": roll, "spend": {"kind": "hero_point"}, **source}
        roll = anyone.post("/resolve/improve", body)
        origins.append(roll["actor"]["dice_from"])
    assert origins == ["server", "server", "seed", "seed", "entered", "entered"]
