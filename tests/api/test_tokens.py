"""Replacing tokens, and acting as another member."""

from tests.support.callers import Caller


def renewed(caller, member):
    made = caller.post(f"/members/{member.id}/token")
    assert made["member"]["id"] == member.id
    return Caller(member.url, made["token"], member.id)


def test_a_token_that_the_gm_replaces_dies_at_once(totals):
    totals.ana.get("/me")
    new = renewed(totals.gm, totals.ana)
    totals.ana.refused("unauthenticated", "GET", "/me")
    assert new.get("/me")["member"]["name"] == "Ana"


def test_ones_own_old_token_lives_until_the_new_one_is_used(totals):
    lost = renewed(totals.ana, totals.ana)
    new = renewed(totals.ana, totals.ana)
    lost.refused("unauthenticated", "GET", "/me")
    totals.ana.get("/me")
    new.get("/me")
    totals.ana.refused("unauthenticated", "GET", "/me")


def test_the_gms_replacement_also_ends_a_token_not_yet_used(totals):
    spare = renewed(totals.ana, totals.ana)
    renewed(totals.gm, totals.ana)
    spare.refused("unauthenticated", "GET", "/me")


def test_act_as_needs_a_gm_and_a_member_of_this_campaign(totals, hits):
    for wanted in (totals.gm.id, totals.ana.id, "table"):
        totals.ana.sending({"Act-As": wanted}).refused("forbidden", "GET", "/me")
    totals.gm.sending({"Act-As": hits.ana.id}).refused("not_found", "GET", "/me")
    totals.gm.sending({"Act-As": ""}).refused("invalid", "GET", "/me")
