"""Advantages and Drama Tokens."""

from tensided.campaign import access
from tensided.campaign.edits import assign
from tensided.campaign.records import AdvantageRecord, AdvantageUse, DramaTokenRecord, RollRecord
from tensided.campaign.state import Table
from tensided.core import names
from tensided.core.refusals import AgainstRules, Invalid, NotEnough, NotFound, WrongState
from tensided.wire.holdings import NewAdvantage


def _create_advantage(
    table: Table, name: str, dice: int, holder_id: str | None, roll_id: str | None
) -> AdvantageRecord:
    advantage = AdvantageRecord(
        id=table.new_id(),
        position=table.next_seq,
        name=name,
        dice=dice,
        holder_id=holder_id,
        roll_id=roll_id,
    )
    advantage.uses = advantage.uses_left()
    table.log("advantage.created", {"verb": "created"}, subject_id=advantage.id)
    return table.add(table.advantages, advantage)


def _change(table: Table, advantage: AdvantageRecord, verb: str, **values: object) -> None:
    if assign(advantage, values):
        advantage.uses = advantage.uses_left()
        table.touch(advantage)
        table.log("advantage.changed", {"verb": verb}, subject_id=advantage.id)


def grant_advantage(table: Table, body: NewAdvantage) -> AdvantageRecord:
    table.require_gm("grant an Advantage")
    if table.game != "totals":
        raise Invalid(f"Advantages are not part of `{table.game}`.")
    if body.holder_id:
        access.character(table, body.holder_id, "/holder_id")
    return _create_advantage(table, body.name, body.dice, body.holder_id or None, None)


def _advantage(table: Table, advantage_id: str, pointer: str | None = None) -> AdvantageRecord:
    found = table.advantages.get(advantage_id)
    if found is None or found.withdrawn or not access.sees_advantage(table, found):
        raise NotFound("This campaign has no Advantage with that id.", pointer)
    return found


def remove_advantage(table: Table, advantage_id: str) -> None:
    table.require_gm("remove an Advantage")
    _change(table, _advantage(table, advantage_id), "withdrawn", withdrawn=True)


def usable_advantage(
    table: Table, advantage_id: str, character_id: str | None, pointer: str = ""
) -> AdvantageRecord:
    advantage = _advantage(table, advantage_id, pointer)
    name = names.quoted(advantage.name)
    if advantage.holder_id not in (None, character_id):
        raise AgainstRules(f"Only its holder may use the Advantage {name}.", pointer)
    if not advantage.uses:
        raise NotEnough(f"The Advantage {name} has no uses left.", pointer)
    return advantage


def use_advantage(table: Table, roll: RollRecord, advantage: AdvantageRecord) -> None:
    shares = advantage.shares_per_use
    _change(table, advantage, "used", shares_spent=advantage.shares_spent + shares)
    use: AdvantageUse = {"advantage_id": advantage.id, "shares": shares}
    roll.ledger.setdefault("advantages_used", []).append(use)


def return_use(table: Table, use: AdvantageUse) -> None:
    advantage = table.advantages[use["advantage_id"]]
    left = max(advantage.shares_spent - use["shares"], 0)
    _change(table, advantage, "given a use back", shares_spent=left)


def make_planned_advantage(table: Table, roll: RollRecord) -> None:
    plan = roll.advantage or {}
    # Not named after the action, which may be more secret than the Advantage.
    name, dice = plan.get("name", "Advantage"), plan.get("dice", 2)
    holder_id = plan.get("holder_id", roll.actor_id)
    if "advantage_id" not in roll.ledger:
        roll.ledger["advantage_id"] = _create_advantage(table, name, dice, holder_id, roll.id).id
        return
    made = table.advantages[roll.ledger["advantage_id"]]
    with access.logging_what_hides(table):
        _change(table, made, "restored", name=name, dice=dice, holder_id=holder_id, withdrawn=False)


def withdraw_planned_advantage(table: Table, roll: RollRecord) -> None:
    if "advantage_id" in roll.ledger:
        _change(table, table.advantages[roll.ledger["advantage_id"]], "withdrawn", withdrawn=True)


def _log_token(table: Table, kind: str, token: DramaTokenRecord, verb: str) -> None:
    table.touch(token)
    table.log(kind, {"verb": verb}, subject_id=token.id, character_id=token.character_id)


def gain_drama_token(table: Table, roll: RollRecord, character_id: str, trait: str) -> None:
    token = DramaTokenRecord(
        id=table.new_id(),
        position=table.next_seq,
        character_id=character_id,
        trait=trait,
        roll_id=roll.id,
    )
    _log_token(table, "drama_token.created", table.add(table.drama_tokens, token), "gained")


def spend_drama_token(table: Table, token_id: str) -> DramaTokenRecord:
    table.require_gm("spend a Drama Token")
    token = table.drama_tokens.get(token_id)
    if token is None or token.withdrawn:
        raise NotFound("This campaign has no Drama Token with that id.")
    if token.spent:
        raise WrongState("This Drama Token has been spent already.")
    token.spent = True
    _log_token(table, "drama_token.changed", token, "spent")
    return token


def withdraw_drama_tokens(table: Table, roll: RollRecord) -> None:
    for token in table.drama_tokens.values():
        if token.roll_id == roll.id and not token.spent:
            token.withdrawn = True
            _log_token(table, "drama_token.changed", token, "gave back")
