from bicepvm.ide.semantic_tokens import TOKEN_MODIFIERS, TOKEN_TYPES, semantic_tokens
from tests.ide.fixtures import document_of


def test_each_name_has_its_role():
    text = "@secure()\nparam p sys./*\n*/string\nvar v = { k: '${trim(p)}' }.k + unknown"
    found = [
        (
            text[start:end],
            TOKEN_TYPES[index],
            *(name for bit, name in enumerate(TOKEN_MODIFIERS) if bits >> bit & 1),
        )
        for (start, end), index, bits in semantic_tokens(document_of(text))
    ]
    assert found == [
        ("secure", "decorator", "defaultLibrary"),
        ("param", "keyword"),
        ("p", "parameter", "declaration"),
        ("sys", "namespace", "defaultLibrary"),
        ("string", "type", "defaultLibrary"),
        ("var", "keyword"),
        ("v", "variable", "declaration"),
        ("k", "property"),
        ("trim", "function", "defaultLibrary"),
        ("p", "parameter"),
        ("k", "property"),
    ]
