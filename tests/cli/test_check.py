import codecs

import pytest

WRONG = "param port int = 514\noutput open int = prot\n"
WARNED = "@secure()\nparam pw string = 'quokka7'\n@secure()\noutput o string = pw\n"


def test_a_finding_in_text(cli, write):
    ran = cli("check", write(WRONG))
    first, *rest = ran.out.splitlines()
    assert first.startswith("main.bicep:2:19: error BCP057: ")
    assert rest[:2] == ["    2 | output open int = prot", "      |                   ^^^^"]
    assert (ran.code, rest[-1], ran.err) == (1, "Checked 1 file: 1 error.", "")


def test_a_finding_in_json(cli, write):
    report = cli("check", write(WRONG), "--format", "json").json
    (found,) = report["diagnostics"]
    assert (report["version"], found["file"], found["severity"]) == (1, "main.bicep", "error")
    assert found["range"]["start"] == {"line": 1, "character": 18}


def test_the_underline_allows_for_tabs_and_wide_characters(cli, write):
    underline = cli("check", write("\tvar a = ['日本', b]")).out.splitlines()[2]
    assert underline == "      | " + " " * (4 + len("var a = ['....', ")) + "^"


def test_only_strict_fails_on_a_warning(cli, write):
    ran = cli("check", write(WARNED))
    assert ran.code == 0 and "1 warning" in ran.out and "quokka7" not in ran.out
    assert cli("check", "--strict", "main.bicep").code == 1


def test_folders_are_walked_and_a_finding_is_given_once(cli, write):
    write(WRONG, "a/main.bicep")
    write("using '../a/main.bicep'", "b/dev.bicepparam")
    for skipped in ("node_modules/x.bicep", ".git/x.bicep", "notes.txt", "dev.json"):
        write("?", skipped)
    assert cli("check").out.endswith("Checked 2 files: 1 error.\n")
    assert cli("check", "a", "--strict", "a/main.bicep").out.endswith("1 file: 1 error.\n")


@pytest.mark.parametrize(
    "data",
    [
        WRONG.encode("utf-8-sig"),
        WRONG.encode("utf-16"),
        codecs.BOM_UTF16_BE + WRONG.encode("utf-16-be"),
        WRONG.replace("\n", "\r\n").encode(),
    ],
)
def test_encodings_read_the_same_from_a_file_and_from_stdin(cli, write, data):
    plain = cli("check", write(WRONG)).out
    assert cli("check", write(data)).out == plain
    assert cli("check", "-", stdin=data).out == plain.replace("main.bicep", "<stdin>")
