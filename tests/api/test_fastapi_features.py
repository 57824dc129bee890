"""Dependencies, middleware, `HTTPException` and routers work as in any FastAPI app."""

import asyncio
from typing import Annotated

import httpx
import pytest
from fastapi import APIRouter, Depends, Header, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse

from tensided.api import stateless
from tensided.api.problems import STATUSES
from tensided.api.routing import group
from tensided.app import create_app
from tensided.core import refusals
from tensided.wire.commands import CommandRequest

ROLL = {"command": "2d10", "faces": [3, 4]}


@pytest.fixture
def app(monkeypatch, tmp_path):
    monkeypatch.setenv("TENSIDED_DATABASE_URL", f"sqlite:///{tmp_path}/unused.db")
    return create_app()


def send(app, method, path, **options):
    async def exchange():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as client:
            return await client.request(method, f"http://app{path}", **options)

    return asyncio.run(exchange())


def deny():
    raise HTTPException(403, "Not today.", {"x-why": "closed"})


@pytest.mark.parametrize("included", [True, False])
def test_a_dependency_can_refuse_and_be_overridden(app, included):
    router = group("extra")

    @router.get("/guarded", dependencies=[Depends(deny)])
    async def guarded() -> dict:
        return {"in": True}

    if included:
        app.include_router(router)
    else:
        app.router.routes += [route.bound_to(app) for route in router.routes]
    refused = send(app, "GET", "/guarded")
    assert (refused.status_code, refused.headers["x-why"]) == (403, "closed")
    assert (refused.json()["code"], refused.json()["detail"]) == ("forbidden", "Not today.")
    app.dependency_overrides[deny] = lambda: None
    assert send(app, "GET", "/guarded").json() == {"in": True}


def test_a_dependency_gives_a_value_reads_the_body_sets_a_header_and_cleans_up(app):
    router, steps = group("extra"), []

    async def measure(request: Request, response: Response):
        response.headers["x-measured"] = "yes"
        yield len(await request.body())
        steps.append("cleaned up")

    @router.post("/echo/{id}")
    async def echo(id: str, body: CommandRequest, size: Annotated[int, Depends(measure)]) -> list:
        steps.append("ran")
        return [id, body.command, size]

    app.include_router(router)
    # With no Content-Type, which FastAPI alone would refuse.
    answer = send(app, "POST", "/echo/7", content='{"command":"2d10"}')
    assert (answer.json(), answer.headers["x-measured"]) == (["7", "2d10", 18], "yes")
    assert steps == ["ran", "cleaned up"]


def test_our_routes_can_be_included_under_a_prefix_and_a_guard(app):
    app.include_router(stateless.router, prefix="/open/{tenant}")
    app.include_router(stateless.router, prefix="/shut", dependencies=[Depends(deny)])
    expected = send(app, "POST", "/resolve/command", json=ROLL).json()
    assert send(app, "POST", "/open/a/resolve/command", json=ROLL).json() == expected
    assert send(app, "POST", "/open/a/resolve/command", json={}).json()["code"] == "invalid"
    assert send(app, "POST", "/shut/resolve/command", json=ROLL).status_code == 403


def test_an_ordinary_router_works_and_its_errors_are_problem_documents(app):
    router = APIRouter()

    @router.get("/double/{number}")
    def double(number: int, x_fail: Annotated[int | None, Header()] = None):
        if x_fail:
            raise HTTPException(x_fail, "As asked.")
        return 2 * number

    app.include_router(router)
    assert send(app, "GET", "/double/4").json() == 8
    assert send(app, "GET", "/double/x").json()["errors"][0]["pointer"] == "/number"
    assert send(app, "POST", "/double/4").headers["allow"] == "GET"
    for status, code in [(404, "not_found"), (402, "payment_required"), (499, "error")]:
        shown = send(app, "GET", "/double/4", headers={"x-fail": str(status)}).json()
        assert (shown["status"], shown["code"], shown["detail"]) == (status, code, "As asked.")


def test_middleware_sees_answers_and_refusals(app):
    @app.middleware("http")
    async def stamp(request, call_next):
        response = await call_next(request)
        response.headers["x-saw"] = str(response.status_code)
        return response

    assert send(app, "POST", "/resolve/command", json=ROLL).headers["x-saw"] == "200"
    assert send(app, "POST", "/resolve/command", json={}).headers["x-saw"] == "422"
    assert send(app, "GET", "/nowhere").headers["x-saw"] == "404"


def test_an_exception_handler_is_used(app):
    app.add_exception_handler(refusals.Invalid, lambda *_: PlainTextResponse("Mine.", 418))
    assert send(app, "POST", "/resolve/command", json={}).text == "Mine."


def test_a_plain_route_skips_the_router_and_the_dependency_solver(app):
    async def spy(scope, receive, send):
        await app(scope, receive, send)
        seen.update(scope)

    seen = {}
    assert send(spy, "POST", "/resolve/command", json=ROLL).status_code == 200
    assert not {"router", "fastapi_inner_astack"} & set(seen)


def test_every_refusal_has_a_status():
    classes = [each for each in vars(refusals).values() if isinstance(each, type)]
    assert {each.code for each in classes if hasattr(each, "code")} == set(STATUSES)
