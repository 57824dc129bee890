"""The manual's examples work, and its links lead somewhere."""

import re

import pytest

from tests.support.doc_examples import blocks, run_examples
from tests.support.servers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
WITH_CURL = [
    page
    for page in PAGES
    if any(language == "sh" and text.startswith("curl") for language, text in blocks(page))
]


@pytest.mark.parametrize("page", WITH_CURL, ids=lambda page: page.name)
def test_curl_examples_answer_as_shown(page, server, program, tmp_path):
    program("curl")
    program("bash")
    assert run_examples(page, server.url, tmp_path) > 0


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text(encoding="utf-8")):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
