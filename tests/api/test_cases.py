"""Requests with their right answers.

`expect` names only what matters, and null there means absent. `mentions` lists words that the
answer's `text` or `detail` must hold.
"""

import json
from pathlib import Path

import pytest

from tests.support.callers import http

CASES = [
    pytest.param(case, id=f"{path.stem}: {case['name']}")
    for path in sorted((Path(__file__).parent / "cases").glob("*.json"))
    for case in json.loads(path.read_text(encoding="utf-8"))
]


def narrowed(actual, expected):
    if isinstance(expected, dict) and isinstance(actual, dict):
        return {name: narrowed(actual.get(name), value) for name, value in expected.items()}
    if isinstance(expected, list) and isinstance(actual, list) and len(actual) == len(expected):
        return list(map(narrowed, actual, expected))
    return actual


@pytest.mark.parametrize("case", CASES)
def test_case(url, case):
    content = case.get("raw") or json.dumps(case["body"])
    response = http.post(url + case["path"], content=content, headers=case.get("headers"))
    assert response.status_code == case["status"], response.text
    assert narrowed(response.json(), case["expect"]) == case["expect"]
    for words in case.get("mentions", ()):
        assert words in response.json()["text" if response.is_success else "detail"]
