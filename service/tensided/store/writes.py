"""Inserts, updates and deletes whose rows are encoded first, and run later.

Encoding a row takes several times as long as writing it, and needs no lock.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, Dialect, Table, bindparam, delete, insert, update

from tensided.store import jobs

Verb = Literal["insert", "update", "delete"]


class Write(NamedTuple):
    sql: str
    rows: list[Any]

    def run(self, connection: Connection) -> None:
        connection.exec_driver_sql(self.sql, self.rows)


@cache
def _compiled(
    dialect: Dialect, verb: Verb, table: Table, columns: tuple[str, ...]
) -> tuple[str, Callable[[Mapping[str, Any]], Any]]:
    """The statement, and what turns a row into its parameters."""
    if verb == "insert":
        compiled = insert(table).compile(dialect=dialect, column_keys=list(columns))
    else:
        chosen = (update if verb == "update" else delete)(table).where(
            table.c.id == bindparam("row")
        )
        others = [name for name in columns if name != "id"]
        compiled = chosen.compile(dialect=dialect, column_keys=others)
    names = compiled.positiontup or list(compiled.bind_names.values())
    encoders = [
        (
            "id" if name == "row" else name,
            compiled.binds[name].type.dialect_impl(dialect).bind_processor(dialect),
        )
        for name in names
    ]

    def parameters(row: Mapping[str, Any]) -> Any:
        jobs.checkpoint()
        values = [encode(row[name]) if encode else row[name] for name, encode in encoders]
        return tuple(values) if dialect.positional else dict(zip(names, values, strict=True))

    return compiled.string, parameters


def encode(dialect: Dialect, verb: Verb, table: Table, rows: Sequence[Mapping[str, Any]]) -> Write:
    """The rows must all have the same columns. An update or delete finds each by its `id`."""
    sql, parameters = _compiled(dialect, verb, table, tuple(rows[0]))
    return Write(sql, [parameters(row) for row in rows])
