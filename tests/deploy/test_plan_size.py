import json

import pytest

from bicepvm.deploy.plans import size
from bicepvm.deploy.plans.size import could_be_written

DOCUMENTS = [
    {"a": [[], {}, [1], {"b": [None, -(2**63), -1.2345678901234567e-300]}]},
    {'[{,"': ["\\", '\\"]', "[]", "9" * 50, "]]]]", "é😀\x7f"], "": [[[[["x"]]]]]},
]


@pytest.mark.parametrize("chunk", [1, 7, 1000])
@pytest.mark.parametrize("document", DOCUMENTS)
@pytest.mark.parametrize("layout", [{"indent": 8}, {"separators": ",:", "ensure_ascii": False}])
def test_text_is_measured_as_a_plan_would_lay_it_out(document, layout, chunk, monkeypatch):
    monkeypatch.setattr(size, "_CHUNK_BYTES", chunk)
    written = len(json.dumps(document, indent=2))
    data = json.dumps(document, **layout).encode()
    assert could_be_written(data, written)
    assert not could_be_written(data, written - 20)


@pytest.mark.parametrize("text", [b"[" * 2000 + b"]" * 2000, b"]]],[", b"[" + b"9" * 4000 + b"]"])
def test_what_no_plan_holds(text):
    assert not could_be_written(text, 2**30)
