"""Runs the `curl` examples in a Markdown page against a real server.

Every `sh` block that starts with `curl` is run by bash, in order. The `json` block after it shows
the answer, or the part of it that matters. There "…" stands for any value, and a string such as
"$GM" keeps the value in that place as a variable for later commands (or must equal it, once kept).
"""

import itertools
import json
import os
import re
import subprocess

DOCUMENTED_URL = "http://127.0.0.1:8000"


def blocks(page):
    """Each fenced block's language and text."""
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(encoding="utf-8"), re.M | re.S)


def _filled(shown, actual, variables):
    """`shown` and `actual`, cut down so that they are equal if the answer is as documented."""
    if isinstance(shown, dict) and isinstance(actual, dict):
        pairs = {k: _filled(v, actual.get(k), variables) for k, v in shown.items()}
        return {k: p[0] for k, p in pairs.items()}, {k: p[1] for k, p in pairs.items()}
    if isinstance(shown, list) and isinstance(actual, list):
        if shown[-1:] == ["…"]:
            shown, actual = shown[:-1], actual[: len(shown) - 1]
        if len(shown) == len(actual):
            pairs = [_filled(*pair, variables) for pair in zip(shown, actual, strict=True)]
            return [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    if actual is not None and shown == "…":
        return actual, actual
    if actual is not None and isinstance(shown, str) and re.fullmatch(r"\$[A-Z_0-9]+", shown):
        return variables.setdefault(shown[1:], actual), actual
    return shown, actual


def run_examples(page, url, folder):
    """Gives the number of commands run."""
    found, variables, count = [*blocks(page), ("", "")], {}, 0
    for (language, command), (next_language, shown) in itertools.pairwise(found):
        if language != "sh" or not command.startswith("curl"):
            continue
        count += 1
        done = subprocess.run(
            ["bash", "-euc", command.replace(DOCUMENTED_URL, url)],
            env=os.environ | {"no_proxy": "*"} | {k: str(v) for k, v in variables.items()},
            cwd=folder,
            capture_output=True,
            encoding="utf-8",
            timeout=60,
        )
        assert done.returncode == 0, f"{command}\n{done.stderr}"
        if next_language == "json":
            expected, actual = _filled(json.loads(shown), json.loads(done.stdout), variables)
            assert actual == expected, f"{command}\n{done.stdout}"
        else:
            assert '"type":"about:blank"' not in done.stdout, f"{command}\n{done.stdout}"
    return count
