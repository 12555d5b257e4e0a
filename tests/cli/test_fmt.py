import errno
import os

import pytest

from tests.systems import needs_file_modes

UNTIDY, TIDY = "var  a='é'\n", "var a = 'é'\n"


def test_a_folder_is_formatted_and_tidy_files_are_not_written(cli, write, folder):
    write(UNTIDY)
    write("using  '../main.bicep'\nparam a=1", "env/dev.bicepparam")
    before = os.stat(write(TIDY, "tidy.bicep"))
    ran = cli("fmt")
    assert (ran.code, ran.out) == (
        0,
        f"Formatted main.bicep\nFormatted env{os.sep}dev.bicepparam\n",
    )
    assert (folder / "main.bicep").read_bytes() == TIDY.encode()
    assert (folder / "env/dev.bicepparam").read_text() == "using '../main.bicep'\nparam a = 1\n"
    after = os.stat("tidy.bicep")
    assert (after.st_ino, after.st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_check_names_what_would_change_and_writes_nothing(cli, write, folder):
    ran = cli("fmt", write(UNTIDY), "--check", write(TIDY, "tidy.bicep"))
    assert (ran.code, ran.out) == (1, "Would format main.bicep\n")
    assert (folder / "main.bicep").read_bytes() == UNTIDY.encode()
    assert cli("fmt", "--check", "tidy.bicep").code == 0


def test_standard_input(cli, write):
    assert cli("fmt", "-", stdin=UNTIDY.encode()) == (0, TIDY, "")
    assert cli("fmt", "-", stdin=TIDY.encode()) == (0, TIDY, "")
    assert cli("fmt", "-", stdin=b"using 'a'\nparam a=1").out == "using 'a'\nparam a = 1\n"
    assert cli("fmt", "-", "--check", stdin=UNTIDY.encode())[:2] == (1, "Would format <stdin>\n")
    assert cli("fmt", "-", stdin=b"var a = [")[:2] == (1, "")
    assert cli("fmt", "-", write(UNTIDY)).code == 64


def test_a_broken_file_is_left_and_the_others_are_formatted(cli, write, folder):
    write("var  a = [", "broken.bicep")
    write(b"\x01\x02\x00\x00", "binary.bicep")
    write(UNTIDY)
    ran = cli("fmt")
    assert ran.code == 1
    assert "broken.bicep:1:11: error" in ran.err and "binary data" in ran.err
    assert (folder / "broken.bicep").read_text() == "var  a = ["
    assert (folder / "main.bicep").read_bytes() == TIDY.encode()


def test_errors_do_not_quote_a_secret(cli, write):
    write("@secure()\nparam p string = 'hunter2';\n")
    write("using 'main.bicep'\nparam p = 'hunter2';\n", "dev.bicepparam")
    ran = cli("fmt")
    assert "param p string = " in ran.err and "param p = " in ran.err
    assert "hunter2" not in ran.out + ran.err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_the_encoding_its_mark_and_the_line_ends_are_kept(cli, write, folder, encoding):
    def stored(text):
        return ("\ufeff" + text.replace("\n", "\r\n")).encode(encoding)

    assert cli("fmt", write(stored(UNTIDY))).code == 0
    assert (folder / "main.bicep").read_bytes() == stored(TIDY)


@needs_file_modes
def test_a_link_is_followed_and_the_mode_is_kept(cli, write, folder):
    target = folder / write(UNTIDY, "real/main.bicep")
    target.chmod(0o640)
    (folder / "link.bicep").symlink_to(target)
    assert cli("fmt", "link.bicep").code == 0
    assert (folder / "link.bicep").is_symlink()
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (TIDY.encode(), 0o640)


def test_a_read_only_file_is_left(cli, write, folder):
    os.chmod(write(UNTIDY), 0o444)
    ran = cli("fmt")
    assert ran.code == 1 and "read-only" in ran.err
    assert (folder / "main.bicep").read_bytes() == UNTIDY.encode()


def test_a_failed_write_leaves_the_file_whole_and_no_litter(cli, write, folder, monkeypatch):
    def disk_full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_full)
    ran = cli("fmt", write(UNTIDY))
    assert ran.code == 1 and "No space left" in ran.err
    assert [each.read_bytes() for each in folder.iterdir()] == [UNTIDY.encode()]


def test_a_template_is_not_formatted_past_the_size_limit(cli, write, folder):
    text = f"var a='{'x' * (2**20 - 9)}'\n"
    ran = cli("fmt", write(text))
    assert ran.code == 1 and "once formatted" in ran.err
    assert (folder / "main.bicep").read_text() == text


@pytest.mark.parametrize("encoding", ["utf-32", "utf-16-le"])
def test_a_wide_encoding_is_kept(cli, write, folder, encoding):
    ran = cli("fmt", write("var  a = 'é'\n".encode(encoding), "wide.bicep"))
    assert ran.code == 0
    assert (folder / "wide.bicep").read_bytes() == "var a = 'é'\n".encode(encoding)
