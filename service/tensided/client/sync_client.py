"""The client whose calls block."""

import builtins
import time
from collections.abc import Generator
from typing import Any, Self

import httpx

from tensided.client import responses
from tensided.client.base import SILENCE_SECONDS, Call, Fields, OnStatus, Subscription
from tensided.client.errors import TensidedError
from tensided.client.operations import Operations
from tensided.wire.events import Event


class Tensided(Operations):
    """`url` is the service's base address. Give `http` for your own time-outs, proxy or TLS."""

    _http: httpx.Client

    def __init__(
        self,
        url: str,
        *,
        token: str | None = None,
        retries: int = 3,
        http: httpx.Client | None = None,
    ) -> None:
        super().__init__(url, token, retries, owns_http=http is None)
        self._http = http or httpx.Client(timeout=SILENCE_SECONDS)

    def close(self) -> None:
        if self._owns_http:
            self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_raised: object) -> None:
        self.close()

    def list(self, path: str, query: Fields | None = None) -> builtins.list[Any]:
        """Every item of a paged list."""
        items, query = [], {"limit": 200, **(query or {})}
        while True:
            page = self.request("GET", path, query=query)
            items += page["items"]
            if "next" not in page:
                return items
            query["cursor"] = page["next"]

    def events(
        self,
        *,
        after: int | None = None,
        character_id: str | None = None,
        can: bool | None = None,
        on_status: OnStatus = lambda status: None,
    ) -> Generator[Event, None, None]:
        """Follows the log from `after`, or from now, across lost connections."""
        subscription = Subscription(after, {"character_id": character_id, "can": can}, on_status)
        while True:
            failure = None
            try:
                # "Now" is fixed once, or what happens during an early break would be lost.
                if subscription.after is None:
                    subscription.after = self._try(Call("GET", "/me"))["last_seq"]
                arguments = self._arguments(subscription.call())
                with self._translating_errors(), self._http.stream(**arguments) as response:
                    if not responses.is_event_stream(response):
                        response.read()
                        raise responses.refusal(response)
                    subscription.connected()
                    parser = responses.EventParser()
                    for chunk in response.iter_bytes():
                        for event in parser.feed(chunk):
                            subscription.after = event["seq"]
                            yield event
            except TensidedError as error:
                failure = error
            time.sleep(subscription.pause_or_raise(failure))

    def _try(self, call: Call) -> Any:
        with self._translating_errors():
            return call.read(self._http.request(**self._arguments(call)))

    def _send(self, call: Call) -> Any:
        while True:
            try:
                return self._try(call)
            except TensidedError as error:
                time.sleep(call.pause_or_raise(error, self._retries))
