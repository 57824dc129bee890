"""A `hits` choice: from the names on a sheet to a pool's sources."""

from tensided.campaign import forms
from tensided.campaign.characters import sheets
from tensided.campaign.game import ChoiceRules
from tensided.campaign.rolls import access, verdicts
from tensided.campaign.rolls.sides import Participant
from tensided.core import names
from tensided.core.refusals import AgainstRules
from tensided.core.throws import Source
from tensided.games.hits import rules as hits
from tensided.games.hits.dice import counted_pool, modifiers
from tensided.games.hits.stored import extras_of, sheet_of
from tensided.wire.hits import APPROACHES, ATTRIBUTES
from tensided.wire.roll_requests import Choice
from tensided.wire.rolls import FormField, Option


class HitsChoices(ChoiceRules):
    fixable = ("attribute", "approach")

    def sources(self, who: Participant, choice: Choice) -> list[Source]:
        if choice.dice is not None:
            found = counted_pool(choice)
            if who.side.fixed:
                raise AgainstRules("The GM has fixed what to throw: leave `dice` out.", "/dice")
            return found
        sheet = sheet_of(who.require_character("sheet", "/dice"))
        attribute = who.fixed_or("attribute", choice.attribute)
        approach = who.fixed_or("approach", choice.approach)
        found = [
            Source("attribute", attribute, sheet["attributes"][attribute]),
            Source("approach", approach, sheet["approaches"][approach]),
        ]
        if choice.power:
            power = sheets.find_power(sheet["powers"], choice.power, "/power")
            found.append(Source("power", power["name"], power["rating"]))
        gear = [names.find(name, sheet["edges"]) or name for name in choice.edges or ()]
        return found + [hits.edge(name, who.roll.rules) for name in gear] + modifiers(choice)

    def after_throw(self, who: Participant, choice: Choice) -> None:
        if hits.is_setback(verdicts.score(who.side)) and access.is_players(*who):
            extras_of(who.side)["answer_owed"] = True

    def fields(self, who: Participant, at: str) -> list[FormField]:
        sheet = sheet_of(who.require_character("sheet", at))
        rated = {"attribute": sheet["attributes"], "approach": sheet["approaches"]}
        found = [
            forms.one(f"{at}/{part}", part.title(), forms.rated(ratings, ratings), required=True)
            for part, ratings in rated.items()
            if not who.fixed(part)
        ]
        powers: list[Option] = [
            {"value": power["name"], "label": f"{power['name']} {power['rating']}"}
            for power in sheet["powers"]
        ]
        edges: list[Option] = [{"value": edge, "label": edge} for edge in sheet["edges"]]
        found.append(forms.one(f"{at}/power", "Power", powers))
        if most := who.roll.rules["max_edges"]:
            found.append(forms.open_many(f"{at}/edges", "Edges", edges, most))
        return found

    def fields_for_anyone(self, at: str) -> list[FormField]:
        return [
            forms.one(f"{at}/{part}", part.title(), forms.words(words), required=True)
            for part, words in (("attribute", ATTRIBUTES), ("approach", APPROACHES))
        ]
