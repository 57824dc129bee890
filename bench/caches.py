"""Memory with all that a process remembers filled: tokens, rate counters and the schema."""

import hashlib

from bench.load import Request, drive
from bench.rig import Rig, megabytes
from tests.support.callers import Caller, start_campaign
from tests.support.databases import sql

# More than a process remembers.
TOKENS = 21_000


def caches(rig: Rig) -> None:
    with rig.service(rate_limit="1000000/hour") as server:
        idle = megabytes(server)
        tokens = [f"token-{n}" for n in range(TOKENS)]
        campaign_id = start_campaign(server.url, "hits").get("/campaign")["id"]
        # Straight into the database, since only sixty campaigns a minute may be created.
        rows = ", ".join(
            f"('{token}', '{campaign_id}', 1, 'P', 'player', "
            f"'{hashlib.sha256(token.encode()).hexdigest()}')"
            for token in tokens
        )
        columns = "id, campaign_id, position, name, role, token_hash"
        sql(server.database_url, f"INSERT INTO members ({columns}) VALUES {rows}")
        for token in tokens:
            # Refused once the token has been looked up and counted, which is all that is wanted.
            Caller(server.url, token).refused("invalid", "GET", "/members", limit=0)
        Caller(server.url).get("/openapi.json")
        pools = [
            {"game": "totals", "pool": {"dice": n}, "difficulty": 5 * n} for n in range(1, 201)
        ]
        drive(server.url, [Request("/odds", pool) for pool in pools], 16, rig.seconds)
        rig.memory.append(("more with every cache full", megabytes(server, "VmHWM") - idle))
