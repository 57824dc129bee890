"""Reads a database's URL, and describes it without its password."""

import re
from pathlib import Path
from urllib.parse import unquote

from sqlalchemy import URL, make_url

_FORMS = "must be sqlite:///PATH or postgresql://USER:PASSWORD@HOST/NAME"
_POSTGRESQL_SCHEMES = ("postgresql", "postgres", "postgresql+psycopg")
# The login ends at the first @ after which the rest makes sense, so a password may hold one.
_POSTGRESQL = re.compile(
    r"""(?:(?P<login>.*?)@)??
        (?P<hosts>[^@/?]*)
        (?P<rest> /[^@?]* (?:\?(?:\w+=.*)?)? | \?[^@]* | )""",
    re.VERBOSE | re.DOTALL,
)
_HOST = re.compile(r"(?:\[(?P<ipv6>[^\]]+)\]|(?P<name>[^:\[\]]*))(?::(?P<port>\d{0,5}))?")


def _host_and_port(text: str) -> tuple[str, str]:
    if not (found := _HOST.fullmatch(text)):
        raise ValueError(_FORMS)
    return unquote(found["ipv6"] or found["name"]), found["port"] or ""


def _postgresql(text: str) -> URL:
    """libpq's form. SQLAlchemy's own parser knows neither several hosts nor a socket's path."""
    if not (parts := _POSTGRESQL.fullmatch(text)):
        raise ValueError(_FORMS)
    user, _, password = map(unquote, (parts["login"] or "").partition(":"))
    hosts, ports = zip(*map(_host_and_port, parts["hosts"].split(",")), strict=True)
    url = make_url(f"postgresql+psycopg://{parts['rest'].replace('@', '%40')}")
    url = url.set(username=user or None, password=password or None)
    if len(hosts) == 1:
        return url.set(host=hosts[0] or None, port=int(ports[0]) if ports[0] else None)
    # Of several servers, only the primary will do.
    several = {"host": ",".join(hosts), "target_session_attrs": "read-write"}
    if any(ports):
        several["port"] = ",".join(ports)
    return url.set(query={**several, **url.query})


def read_url(text: str) -> URL:
    scheme, found, rest = text.partition("://")
    if found and scheme in _POSTGRESQL_SCHEMES:
        return _postgresql(rest)
    if (
        scheme != "sqlite"
        or not rest.startswith("/")
        or rest.partition("?")[0] in ("/", "/:memory:")
    ):
        raise ValueError(_FORMS)
    # Taken as written, since a path may hold ? or %.
    return URL.create("sqlite", database=str(Path(rest[1:]).expanduser()))


def describe(url: URL) -> str:
    if url.drivername == "sqlite":
        return f"SQLite at {url.database}"
    place = url.host or url.query.get("host", "this machine")
    return f"PostgreSQL at {place}{f':{url.port}' if url.port else ''}/{url.database or ''}"
