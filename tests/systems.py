"""What tests need that not every system has, and ways round the differences."""

import os
import shutil
import subprocess
import sys

import pytest

IS_WINDOWS = sys.platform == "win32"

needs_pty = pytest.mark.skipif(IS_WINDOWS, reason="Windows has no pty.")
needs_signals = pytest.mark.skipif(IS_WINDOWS, reason="Windows sends no POSIX signal to a child.")
needs_file_modes = pytest.mark.skipif(IS_WINDOWS, reason="Windows has no POSIX file modes.")
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="Git is not installed.")
needs_resource_limits = pytest.mark.skipif(IS_WINDOWS, reason="Windows has no setrlimit.")

# Under Wine 8, Python cannot start with a plain file as a stream, and pytest captures into files.
PIPES = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)

_LOGGING = "import os; os.dup2(os.open({!r}, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), 2)"
_RUN = "from bicepvm.cli.main import run; run()"


def logged_bicepvm(log, prelude=""):
    """The command for a bicepvm that runs `prelude`, and adds its standard error to `log`."""
    return [sys.executable, "-c", "\n".join([_LOGGING.format(str(log)), prelude, _RUN])]


def link(path, target):
    """Makes a symbolic link, or skips the test."""
    try:
        os.symlink(target, path, target_is_directory=os.path.isdir(target))
    except OSError:
        pytest.skip("This account may not make links.")
    if not os.path.islink(path):
        pytest.skip("This system makes no links.")
