"""Describes the fields of an answer in its schema, from the docstrings under them.

pydantic's `use_attribute_docstrings` would parse the source again for every route that returns the
shape, which doubled the time to start. This runs only when a schema is asked for.
"""

import ast
import inspect
from functools import cache
from itertools import pairwise
from typing import Any


@cache
def _of_fields(shape: type) -> dict[str, str]:
    try:
        (definition,) = ast.parse(inspect.getsource(shape)).body
    except OSError:
        return {}
    return {
        ast.unparse(field.target): " ".join(ast.literal_eval(docstring.value).split())
        for field, docstring in pairwise(getattr(definition, "body", ()))
        if isinstance(field, ast.AnnAssign) and isinstance(docstring, ast.Expr)
    }


def describe(schema: dict[str, Any], shape: type) -> None:
    for name, description in _of_fields(shape).items():
        schema["properties"][name]["description"] = description
