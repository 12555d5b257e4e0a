from bicepvm.analysis.template import analyse
from bicepvm.binding import written_keys
from bicepvm.text import Source


def test_a_search_that_interrupts_another_finds_every_key(monkeypatch):
    bindings = analyse(Source("var site = { first: 1, last: 2 }\n")).bindings
    node, found = bindings.file.statements[0].value, []

    def interrupted(text):
        monkeypatch.undo()
        found.extend(written_keys.properties_named(bindings, node, "last"))
        return written_keys.upper(text)

    monkeypatch.setattr(written_keys, "upper", interrupted)
    assert written_keys.properties_named(bindings, node, "last") == found == node.properties[1:]
