"""The app in the test's own process, on a real database, so that its work can be counted."""

import asyncio
from contextlib import asynccontextmanager

import httpx
from sqlalchemy import event

from tensided.app import create_app
from tensided.store import tokens
from tensided.store.transaction import Caller


class App:
    def __init__(self, database_url, monkeypatch):
        monkeypatch.setenv("TENSIDED_DATABASE_URL", database_url)
        monkeypatch.setenv("TENSIDED_RATE_LIMIT", "off")
        self._app, self.statements = create_app(), []
        self.store = self._app.state.services.store
        event.listen(self.store.database.engine, "before_cursor_execute", self._note)

    def _note(self, _connection, _cursor, statement, *_):
        if statement != "COMMIT":
            self.statements.append(statement)

    @asynccontextmanager
    async def client(self, caller):
        options = {"headers": caller.headers, "base_url": "http://tensided"}
        async with httpx.AsyncClient(transport=httpx.ASGITransport(self._app), **options) as client:
            # The first request also finds the token's campaign.
            await client.get("/me")
            self.statements.clear()
            yield client

    def send(self, caller, method, path, body=None, **params):
        """Leaves that request's statements in `statements`."""

        async def exchange():
            async with self.client(caller) as client:
                return await client.request(method, path, json=body, params=params)

        return asyncio.run(exchange())

    def close(self):
        self.store.database.close()


def as_store_caller(caller, act_as=None):
    return Caller(caller.get("/campaign")["id"], tokens.hashed(caller.token), act_as)
