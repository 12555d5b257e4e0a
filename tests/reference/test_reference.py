import re

from tests.reference.generate import FOLDER, pages


def test_the_pages_are_up_to_date():
    wanted = pages()
    written = {each.name: each.read_text("utf-8") for each in FOLDER.iterdir()}
    stale = sorted(name for name in wanted | written if wanted.get(name) != written.get(name))
    assert not stale, "Run: make docs"


def test_every_link_leads_somewhere():
    for text in pages().values():
        headings = {each.lower().replace("/", "") for each in re.findall(r"(?m)^## (.*)", text)}
        assert set(re.findall(r"\]\(#([^)]+)\)", text)) <= headings
        assert all((FOLDER / each).exists() for each in re.findall(r"\]\(([^)]+\.md)\)", text))
