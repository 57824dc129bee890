"""Hooks that authenticate Schemathesis, and keep it from deleting the member that it acts as.

It runs in Schemathesis's own process, as the GM of a campaign made here. Each answer's phase,
operation and status go to `calls.jsonl`, so that a test can tell how far it got.
"""

import itertools
import json
import os
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import schemathesis

from tests.support.callers import Party, start_campaign
from tests.support.operations import ONLY_IN, end_any_scene, nodes, subject

URL, GAME = os.environ["FUZZED_URL"], os.environ["FUZZED_GAME"]
OTHER_GAME = "hits" if GAME == "totals" else "totals"

party = Party(URL, GAME) if GAME else None
turns = defaultdict(itertools.count)


def described(case):
    return case.meta.phase.name.value, case.operation.definition.raw["operationId"]


@schemathesis.hook
def before_load_schema(context, document):
    """Nearly every random body would otherwise stop at a field of the other game."""
    for node in nodes(document) if GAME else ():
        if node.get("additionalProperties") is False:
            fields = node["properties"].items()
            node["properties"] = {k: v for k, v in fields if v.get("x-game") != OTHER_GAME}
        if node.get("enum") == ["hits", "totals"]:
            node["enum"] = [GAME]
        if "examples" in node:
            node["examples"].pop(OTHER_GAME, None)
        if node.get("character_id") == "CHARACTER_ID":
            node["character_id"] = party.hero["id"]


def example(case):
    content = case.operation.definition.raw["requestBody"]["content"]
    return content["application/json"]["examples"][GAME]["value"]


def steer(case, phase, name, turn):
    """Makes a share of the calls fit the campaign. The rest go as they were generated."""
    # A random value in these is refused before anything else is looked at.
    if turn % 5 != 4:
        for header in ("Act-As", "Idempotency-Key"):
            case.headers.pop(header, None)
        for part in (case.body, case.query):
            if isinstance(part, dict):
                part.pop("version", None)
    if turn % 3:
        return
    if name == "delete_campaign":
        case.query = {"confirm": "Harbour"}
    elif name == "import_campaign":
        case.body = start_campaign(URL, GAME).send("GET", "/campaign/export").content
    elif name == "start_scene":
        end_any_scene(party.gm)
        case.body = example(case)
    elif phase == "stateful":
        # This phase finds its ids by following links, so it needs something to be created.
        if name in ("create_roll", "roll_command", "create_character"):
            case.body = example(case)
    elif "id" in case.path_parameters and name not in ONLY_IN[OTHER_GAME]:
        case.path_parameters["id"] = subject(party, GAME, name)
        # Random ids in an edit name no character.
        if name == "edit_scene":
            case.body = example(case)


@schemathesis.hook
def before_call(context, case, kwargs):
    if "security" not in case.operation.definition.raw:
        return
    phase, name = described(case)
    steer(case, phase, name, next(turns[phase, name]))
    with suppress(KeyError, TypeError, ValueError):
        if 0 < float(case.query["wait"]) <= 30:
            case.query["wait"] = 0
    if case.path_parameters.get("id") in (party.gm.id, party.ana.id, party.hero["id"]):
        case.path_parameters["id"] = "spared"
    gm = start_campaign(URL, GAME) if name == "delete_campaign" else party.gm
    case.headers.update(gm.headers)


@schemathesis.hook
def after_call(context, case, response):
    with Path("calls.jsonl").open("a") as calls:
        print(json.dumps([*described(case), response.status_code]), file=calls)
