"""Runs SQLAlchemy statements straight on the driver's cursor.

`Connection.execute` costs several times what a small query does, and a roll makes ten. Here each
statement is compiled once. Values, errors and `before_cursor_execute` listeners are treated as
SQLAlchemy treats them, and both ways can be mixed in one transaction.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import Connection, Delete, Dialect, Insert, Select, Update
from sqlalchemy.exc import DBAPIError

from tensided.store import jobs

Statement = Select[Any] | Insert | Update | Delete
Values = Mapping[str, Any]
_Convert = Callable[[Any], Any]

# A long write gives way to other campaigns after this many rows.
_ROWS_AT_ONCE = 50


class _Compiled:
    def __init__(self, dialect: Dialect, statement: Statement, given: tuple[str, ...]) -> None:
        compiled = statement.compile(dialect=dialect, column_keys=list(given))
        self.sql = compiled.string
        # With a list for `IN`, the SQL depends on the values.
        self.varies = bool(compiled.post_compile_params or compiled.literal_execute_params)
        self._positional = dialect.positional
        self._names = compiled.positiontup or list(compiled.bind_names.values())
        binds = {name: compiled.binds[name] for name in self._names}
        self._constants = {name: bind.value for name, bind in binds.items() if not bind.required}
        self._encoders: list[_Convert | None] = [
            binds[name].type.dialect_impl(dialect).bind_processor(dialect) for name in self._names
        ]
        self._decoders: list[tuple[int, _Convert]] = [
            (place, decode)
            for place, column in enumerate(statement.exported_columns)
            if (decode := column.type.dialect_impl(dialect).result_processor(dialect, None))
        ]

    def encode(self, values: Values) -> Any:
        values = {**self._constants, **values}
        encoded = [
            encode(values[name]) if encode else values[name]
            for name, encode in zip(self._names, self._encoders, strict=True)
        ]
        return tuple(encoded) if self._positional else dict(zip(self._names, encoded, strict=True))

    def decode(self, row: Sequence[Any]) -> list[Any]:
        decoded = list(row)
        for place, decode in self._decoders:
            decoded[place] = decode(row[place])
        return decoded


_compiled = lru_cache(1024)(_Compiled)


def replace_connections(connection: Connection) -> None:
    """Has the pool replace every connection, which it does when SQLAlchemy finds one closed."""
    if not connection.invalidated:
        closing: Any = connection.connection.driver_connection
        closing.close()
        with suppress(DBAPIError):
            connection.exec_driver_sql("SELECT 1")


def _execute(connection: Connection, sql: str, parameters: Any, many: bool = False) -> list[Any]:
    dialect, raw, cursor = connection.dialect, connection.connection, None
    try:
        cursor = raw.cursor()
        for listener in connection.dispatch.before_cursor_execute:
            listener(connection, cursor, sql, parameters, None, many)
        (cursor.executemany if many else cursor.execute)(sql, parameters)
        return list(cursor.fetchall()) if cursor.description else []
    except dialect.loaded_dbapi.Error as error:
        if lost := dialect.is_disconnect(error, raw, cursor):
            replace_connections(connection)
        base = dialect.loaded_dbapi.Error
        raise DBAPIError.instance(sql, None, error, base, connection_invalidated=lost) from error


def run(connection: Connection, sql: str) -> None:
    _execute(connection, sql, ())


def rows(connection: Connection, statement: Statement, values: Values) -> Iterator[Sequence[Any]]:
    """Runs it now. Each row is decoded when it is taken. Pass a statement that is built once."""
    compiled = _compiled(connection.dialect, statement, tuple(values))
    if compiled.varies:
        return iter(connection.execute(statement, values))
    return map(compiled.decode, _execute(connection, compiled.sql, compiled.encode(values)))


def scalar(connection: Connection, statement: Statement, values: Values) -> Any:
    return next(rows(connection, statement, values), [None])[0]


class Write(NamedTuple):
    """A statement with its rows encoded. That takes longer than running it, and needs no lock."""

    sql: str
    encoded: list[Any]

    @classmethod
    def of(cls, dialect: Dialect, statement: Statement, rows: Sequence[Values]) -> "Write":
        """The rows must all have the same keys."""
        compiled, encoded = _compiled(dialect, statement, tuple(rows[0])), []
        for row in rows:
            jobs.checkpoint()
            encoded.append(compiled.encode(row))
        return cls(compiled.sql, encoded)

    def run(self, connection: Connection) -> None:
        for start in range(0, len(self.encoded), _ROWS_AT_ONCE):
            if start:
                jobs.checkpoint()
            rows = self.encoded[start : start + _ROWS_AT_ONCE]
            many = len(rows) > 1
            _execute(connection, self.sql, rows if many else rows[0], many)
