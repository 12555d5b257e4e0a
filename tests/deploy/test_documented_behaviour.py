import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_every_test_that_the_docs_name_exists():
    def found(pattern, folder, files):
        texts = (path.read_text(encoding="utf-8") for path in (ROOT / folder).rglob(files))
        return {name for text in texts for name in re.findall(pattern, text)}

    named = found(r"`(test_\w+)`", "docs", "*.md")
    assert named
    assert named - found(r"def (test_\w+)\(", "tests", "test_*.py") == set()
