"""Who is calling. A route's `call` parameter says whom it admits."""

import asyncio
import hmac
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Concatenate, ParamSpec, TypeVar

from starlette.requests import Request
from starlette.responses import Response

from tensided.api.odds_queue import OddsQueue
from tensided.api.rate_limits import RateLimits, address_of
from tensided.campaign.rolls.odds import Contest
from tensided.campaign.state import EVERYONE, CampaignState
from tensided.core import limits
from tensided.core.refusals import Invalid, Unauthenticated
from tensided.settings import Settings
from tensided.store import tokens
from tensided.store.idempotency import Attempt
from tensided.store.store import Store
from tensided.store.transaction import Caller, Transaction, unknown_token

P = ParamSpec("P")
T = TypeVar("T")

LONGEST_KEY = 255


@dataclass
class Services:
    """All that a process keeps between requests."""

    settings: Settings
    store: Store
    rate_limits: RateLimits
    odds_queue: OddsQueue = field(default_factory=OddsQueue)
    # Exports and imports that run at once. More would only share the same processor.
    transfers: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(2))


class Call(Request):
    """A request from anyone. Its rate is limited by address."""

    # The body as JSON, where the route has one.
    document: object = None
    # Whether the answer may hold a secret, which no cache may keep.
    is_private = False

    @property
    def services(self) -> Services:
        services: Services = self.scope["app"].state.services
        return services

    @property
    def bearer(self) -> str | None:
        scheme, _, token = self.headers.get("authorization", "").partition(" ")
        return token.strip() or None if scheme.lower() == "bearer" else None

    async def admit(self) -> None:
        self.services.rate_limits.count_address(self.scope)

    async def answer_odds(self, contest: Contest) -> Response:
        return await self.services.odds_queue.answer(contest, address_of(self.scope))


class ProbeCall(Call):
    """A health check. It has no rate limit, which could raise a false alarm."""

    async def admit(self) -> None:
        pass


class SignupCall(Call):
    """A request that makes a campaign. It needs the sign-up key, if the server has one."""

    is_private = True

    async def admit(self) -> None:
        await super().admit()
        if key := self.services.settings.signup_key:
            given = tokens.hashed(self.bearer or "")
            if not hmac.compare_digest(given, tokens.hashed(key.get_secret_value())):
                raise Unauthenticated(
                    "This server needs its sign-up key: send `Authorization: Bearer KEY`."
                )
        self.services.rate_limits.count_new_campaign(self.scope)


class MemberCall(Call):
    """A request with a member's token. Its rate is limited by token."""

    caller: Caller
    is_private = True

    async def admit(self) -> None:
        if self.bearer is None:
            await super().admit()
            raise Unauthenticated("Send a member's token as `Authorization: Bearer TOKEN`.")
        token_hash = tokens.hashed(self.bearer)
        campaign_id = await self.services.store.campaign_of(token_hash)
        if campaign_id is None:
            await super().admit()
            raise unknown_token()
        self.services.rate_limits.count_token(token_hash)
        act_as = self.headers.get("act-as")
        # A bot whose look-up came back empty must not go on with all of its GM's rights.
        if act_as is not None and not 0 < len(act_as) <= limits.NAME:
            raise Invalid("`Act-As` must be a member's id or `table`.")
        self.caller = Caller(
            campaign_id, token_hash, EVERYONE if (act_as or "").lower() == EVERYONE else act_as
        )

    def _attempt(self) -> Attempt | None:
        key = self.headers.get("idempotency-key")
        if key is None:
            return None
        if not 0 < len(key) <= LONGEST_KEY:
            raise Invalid(f"`Idempotency-Key` must have from 1 to {LONGEST_KEY} characters.")
        request = [self.method, self.scope["path"], self.query_params.multi_items(), self.document]
        return Attempt(key, json.dumps(request, sort_keys=True))

    async def answer_odds(self, contest: Contest) -> Response:
        return await self.services.odds_queue.answer(contest, self.caller.campaign_id)

    async def read(
        self, work: Callable[Concatenate[CampaignState, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        store = self.services.store
        return await store.read(
            self.caller, lambda tx: work(tx.state, *args, **kwargs), self.is_disconnected
        )

    async def write(
        self, work: Callable[Concatenate[CampaignState, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        store = self.services.store
        return await store.play(
            self.caller, lambda state: work(state, *args, **kwargs), self._attempt()
        )

    async def transact(self, work: Callable[[Transaction], T]) -> T:
        """A write that needs the database itself, as giving a token does."""
        return await self.services.store.write(self.caller, work, self._attempt())


class TokenCall(MemberCall):
    """A member's request whose answer holds a token, and so cannot be stored for a replay."""

    def _attempt(self) -> None:
        return None
