"""Replaces a user's file so that only its text changes, and so that it is never half written."""

import contextlib
import json
import os
import stat
import tempfile

from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.project.files import why_unreadable

# The mark of UTF-32 begins with that of UTF-16, so it comes first.
_MARKED_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-8", "utf-16-le", "utf-16-be")


def read_start(path: str, size: int) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(size)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {why_unreadable(path, error)}.") from None


def encode_like(original: bytes, text: str) -> bytes:
    """Encode the text as the original was, with its byte order mark if it had one."""
    for encoding in _MARKED_ENCODINGS:
        mark = "\ufeff".encode(encoding)
        if original.startswith(mark):
            return mark + text.encode(encoding)
    return text.encode(json.detect_encoding(original))


def rewrite(path: str, data: bytes) -> None:
    """Replace an existing file's bytes. Raises `InputError` if it is read-only."""
    target = os.path.realpath(path)
    try:
        status = os.stat(target)
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path} is not a regular file. Use - to format a stream.")
        # A rename needs only the folder's permission, and would overrule the file's.
        if not status.st_mode & 0o222 or not os.access(target, os.W_OK):
            raise InputError(f"{path} is read-only, so it is left as it is. Make it writable.")
        _replace(target, data, status)
    except OSError as error:
        reason = error.strerror or error
        raise InputError(f"{path} cannot be written, and is left as it is: {reason}.") from None


def write_whole(path: str, data: bytes, *, is_private: bool) -> None:
    """Create or replace a file. `is_private`: a new one is for its owner alone."""
    target = os.path.realpath(path)
    try:
        if not is_private and not os.path.exists(target):
            # It takes the usual permissions, which the replacement then keeps.
            open(target, "xb").close()
        _replace(target, data, os.stat(target) if os.path.exists(target) else None)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from None


def _replace(target: str, data: bytes, status: os.stat_result | None) -> None:
    """Write a temporary file with the owner and mode of `status`, and rename it."""
    handle, temporary = tempfile.mkstemp(".tmp", ".bicepvm-", os.path.dirname(target))
    try:
        with open(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(handle)
        if status and hasattr(os, "chown"):
            # Anyone may keep a group that they are in; only root may keep another's ownership.
            with contextlib.suppress(OSError):
                os.chown(temporary, -1, status.st_gid)
                os.chown(temporary, status.st_uid, -1)
        if status:
            os.chmod(temporary, stat.S_IMODE(status.st_mode))
        os.replace(temporary, target)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
        raise
