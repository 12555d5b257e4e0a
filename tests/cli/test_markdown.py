from markdown_it import MarkdownIt

from bicepvm.cli.render.markdown import MOST_BYTES, whatif_markdown
from bicepvm.deploy.reports import Change, ChangeKind, Delta, DeltaKind, WhatIf
from tests.deploy.helpers import resource

AWKWARD = "`` @team #1 <b>x</b> [a](b) **c**\n```\n</details>\n~~~\n`"


def changed(text, count=1):
    delta = [Delta(text, DeltaKind.CHANGE, "a\nb", text)]
    change = Change(
        symbol="s",
        type="t",
        name=text,
        change=ChangeKind.MODIFY,
        reason=text,
        delta=delta,
        warnings=[text],
    )
    whatif = WhatIf(tenant=text, diagnostics=[], changes=[change] * count)
    return whatif_markdown(whatif, show_unchanged=False)


def outside_code(markdown):
    tokens = [t for block in MarkdownIt().parse(markdown) for t in block.children or [block]]
    return [(t.type, t.content) for t in tokens if t.type not in ("code_inline", "fence")]


def test_users_text_makes_no_markup():
    assert outside_code(changed(AWKWARD)) == outside_code(changed("plain\ntext"))


def test_a_yaml_dash_is_no_removal(cli, write):
    write("param a string\n" + resource("flow", "pipelines", r"{ content: '- one\n- ${a}\n' }"))
    cli("deploy", "-y", "main.bicep", "-p", "a=two")
    out = cli("whatif", "main.bicep", "-p", "a=three", "--format", "markdown").out
    assert "```diff\n~ content:\n    | - one\n-   | - two\n+   | - three\n```" in out


def test_a_long_one_is_folded_and_says_what_it_cut():
    markdown = changed("`é`\n" * 3000, count=40)
    assert len(markdown.encode()) <= MOST_BYTES
    assert "more lines" in markdown and "more resources" in markdown and "40 to modify" in markdown
    assert markdown.count("<details>") == markdown.count("</details>") > 0


def test_a_refusal_shows_its_errors(cli, write):
    ran = cli("whatif", write("param a int\n"), "--format", "markdown")
    assert ran.code == 1 and "The template is refused" in ran.out and "VM030" in ran.out
