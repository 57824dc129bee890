"""Giving a channel a campaign, and people their seats and links."""

import stat

import discord
import pytest

from tests.support.callers import Caller, Party
from tests.support.discord_server import labels, token_in

pytestmark = pytest.mark.anyio


def link_of(caller):
    return f"https://elsewhere.example/#token={caller.token}"


async def give_link(person, command, link):
    return await person.submit(await person.slash(command), {"Your": link})


async def tie(guild, game="totals"):
    party = Party(guild.url, game)
    reply = await give_link(guild.gil, "campaign tie", link_of(party.gm))
    assert "now plays Harbour" in reply.content
    guild.gm, guild.table = party.gm, party.gm.sending({"Act-As": "table"})
    return party


async def test_whoever_starts_a_campaign_is_its_gm_and_others_join_by_using_it(guild):
    started = await guild.gil.slash("campaign start", name="Harbour", game="hits")
    assert started.ephemeral
    assert "<https://dice.example/#token=" in started.content
    guild.gm = Caller(guild.url, token_in(started))

    for _ in range(2):
        await guild.ben.slash("odds", command="3h")

    seats = [(each["name"], each["role"]) for each in guild.gm.all("/members")]
    assert seats == [("Discord bot", "gm"), ("Gil", "gm"), ("Ben", "player")]
    assert guild.member(guild.gil) == guild.gm.get("/me")["member"]
    assert guild.gm.get("/campaign")["settings"]["auto_settle"]
    assert "already" in (await guild.gil.slash("campaign start", name="Two", game="hits")).content


async def test_only_someone_who_manages_the_channel_sets_it_up(guild):
    assert "campaign start" not in guild.ana.actor.available_commands(guild.channel)
    command = guild.env.backend.find_command("campaign", guild.guild.id)
    guild.guild.set_command_permissions(int(command["id"]), {guild.ana.actor: True})
    start = await guild.ana.slash("campaign start", name="Mine", game="hits")
    for reply in (start, await guild.ana.slash("campaign tie")):
        assert "manage this channel" in reply.content
    await guild.start_campaign("hits")
    assert "manage this channel" in (await guild.ana.slash("campaign leave")).content


async def test_a_channel_where_the_bot_cannot_post_is_refused(guild):
    muted = {guild.guild.me: discord.PermissionOverwrite(send_messages=False)}
    guild.channel = guild.guild.create_text_channel("quiet", overwrites=muted)
    reply = await guild.gil.slash("campaign start", name="Harbour", game="hits")
    assert "Send messages" in reply.content
    assert guild.bot.storage.channels() == []


async def test_a_server_with_a_sign_up_key(guild, start_server, tmp_path):
    server = start_server(f"sqlite:///{tmp_path / 'closed.db'}", signup_key="open sesame")
    for key, said in ((None, "SIGNUP"), ("open sesame", "now plays")):
        await guild.stop_bot()
        await guild.start_bot(server.url, signup_key=key)
        assert said in (await guild.gil.slash("campaign start", name="A", game="hits")).content


async def test_tying_keeps_a_token_of_the_bots_own_in_a_private_file(guild):
    party = await tie(guild)
    assert guild.member(guild.gil)["id"] == party.gm.id
    files = list(guild.path.parent.glob("discord.db*"))
    assert {stat.S_IMODE(each.stat().st_mode) for each in files} == {0o600}
    assert party.gm.token.encode() not in b"".join(each.read_bytes() for each in files)

    party.gm.post("/rolls", {"actor": {"dice": 1}, "action": "made on the page"})

    (post,) = await guild.posts()
    assert "made on the page" in post.content


async def test_tying_takes_a_gms_link(guild):
    party = Party(guild.url, "hits")
    for link, said in [
        (link_of(party.ana), "player's link"),
        ("https://dice.example/#token=wrong", "opens no campaign"),
        ("“héllo”", "opens no campaign"),
        ("https://dice.example/#token=", "opens no campaign"),
    ]:
        assert said in (await give_link(guild.gil, "campaign tie", link)).content
    assert guild.bot.storage.channels() == []
    assert len(party.gm.all("/members")) == 3


async def test_a_member_claims_their_seat_even_after_joining_by_mistake(guild):
    party = await tie(guild)
    await guild.ana.slash("menu")
    stranger = Party(guild.url, "totals").ana
    assert "another campaign" in (await give_link(guild.ana, "claim", link_of(stranger))).content

    assert "You are now Ana" in (await give_link(guild.ana, "claim", party.ana.token)).content

    assert guild.member(guild.ana)["id"] == party.ana.id
    assert "Firebike Mike" in (await guild.ana.slash("sheet")).content
    assert labels(await guild.ana.slash("link")) == ["Replace my link"]
    assert guild.in_channel() == []


async def test_a_first_link_comes_at_once_and_another_only_after_a_warning(totals):
    first = Caller(totals.url, token_in(await totals.ben.slash("link")))

    warning = await totals.ben.slash("link")
    assert first.get("/me")["member"]["name"] == "Ben"
    second = Caller(totals.url, token_in(await totals.ben.press(warning, "Replace my link")))

    assert second.get("/me")["member"]["name"] == "Ben"
    first.refused("unauthenticated", "GET", "/me")
    assert totals.in_channel() == []


async def test_a_gm_who_replaces_their_link_does_not_lock_the_bot_out(totals):
    await totals.gil.press(await totals.gil.slash("link"), "Replace my link")
    assert "Firebike Mike" in (await totals.ana.slash("sheet")).content


async def test_leaving_frees_the_channel_and_keeps_the_campaign(totals):
    await totals.gil.press(await totals.gil.slash("campaign leave"), "Leave")
    assert [each["name"] for each in totals.gm.all("/members")] == ["Gil", "Ana"]
    assert "no campaign" in (await totals.ana.slash("sheet")).content

    await give_link(totals.gil, "campaign tie", link_of(totals.gm))

    assert "Firebike Mike" in (await totals.ana.slash("sheet")).content


async def test_a_bot_whose_seat_was_removed_says_what_to_do(totals):
    totals.gm.delete(f"/members/{totals.gm.all('/members')[0]['id']}")
    assert "lost its seat" in (await totals.ana.slash("roll", command="aim")).content
    await totals.gil.press(await totals.gil.slash("campaign leave"), "Leave")
    assert totals.bot.storage.channels() == []
