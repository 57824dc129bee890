"""The fixtures of the pure layer's tests, which play in memory.

A test marked `databases` also runs against a server on each database.
"""

import pytest

from tests.conftest import DATABASES
from tests.support.callers import IN_MEMORY, Caller, Party

__all__ = ["address", "anyone", "hits", "pytest_generate_tests", "totals"]


def pytest_generate_tests(metafunc):
    if "backend" in metafunc.fixturenames:
        marked = metafunc.definition.get_closest_marker("databases")
        also = DATABASES if marked or metafunc.config.getoption("everywhere") else ()
        on_servers = [pytest.param(kind, marks=pytest.mark.server) for kind in also]
        metafunc.parametrize("backend", ["memory", *on_servers])


@pytest.fixture
def address(backend, shared_server):
    return IN_MEMORY if backend == "memory" else shared_server(backend).url


@pytest.fixture(scope="session")
def anyone():
    return Caller(IN_MEMORY)


@pytest.fixture
def totals(address):
    return Party(address, "totals")


@pytest.fixture
def hits(address):
    return Party(address, "hits")
