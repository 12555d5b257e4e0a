"""A command as a user would type it, for hints."""

import shlex
import subprocess
import sys


def command_line(*words: str) -> str:
    """The words with the quotes that this system's shells need."""
    if sys.platform == "win32":
        return subprocess.list2cmdline(words)
    return shlex.join(words)
