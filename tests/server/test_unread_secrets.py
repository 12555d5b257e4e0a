"""No reply to an editor repeats a secret from a broken line of a parameter file."""

import pytest

from tests.check.broken_secrets import MARKER, TEMPLATE, parameter_files

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_no_reply_repeats_the_secret(editor, main):
    main.write_text(TEMPLATE, encoding="utf-8")
    nameless = [f"using 'main.bicep'\n{word} {MARKER}\nparam site = s" for word in ("param", "var")]
    for index, text in enumerate([*nameless, *parameter_files(seed=5, count=40)]):
        uri = editor.open(main.with_name(f"p{index}.bicepparam"), text, "bicep-params")
        problems, whole = await editor.problems(uri), editor.range(uri)
        replies = [
            problems,
            await editor.ask("codeAction", uri, range=whole, context={"diagnostics": []}),
            await editor.ask("inlayHint", uri, range=whole),
            await editor.ask("documentSymbol", uri),
            await editor.request("workspace/symbol", query=""),
            await editor.ask("hover", uri, MARKER[1:]),
            await editor.ask("hover", uri, "param" if "param" in text else "using"),
            await editor.ask("completion", uri, MARKER),
            await editor.ask("completion", uri, ""),
            await editor.ask("signatureHelp", uri, MARKER),
        ]
        assert [each for each in replies if MARKER in repr(each)] == [], text
        editor.close(uri)
