"""The public function that runs tests."""

import os
from collections.abc import Sequence
from pathlib import Path

from bicepvm import limits
from bicepvm.diagnostics.diagnostic import InputError, TemplateError
from bicepvm.library.check import PathLike
from bicepvm.project.discovery import find_files
from bicepvm.project.files import read_source
from bicepvm.syntax.parser import holds_tests, is_test_file
from bicepvm.testing.results import Report
from bicepvm.testing.runner import Runner


def run_tests(
    paths: Sequence[PathLike] | PathLike = (), *, only: str = "", update: bool = False
) -> Report:
    """Run the `*.test.bicep` files at or under the paths, or under the current folder.

    `only` chooses by name or file, and `update` writes snapshots. Raises `InputError` if there is
    no test.
    """
    limits.reserve_stack()
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    runner = Runner(only, _write if update else None)
    found = find_files([os.fspath(each) for each in listed], runner.configs)
    files = [each for each in found if _is_for_us(each)]
    for each in files:
        runner.run(each)
    if not runner.report.results:
        if files:
            raise InputError(f"No test, assertion or file has '{only}' in its name.")
        raise InputError("There is no test. Declare one in a file that is named *.test.bicep.")
    runner.report.unreached = runner.simulator.unreached()
    return runner.report


def _is_for_us(path: str) -> bool:
    try:
        return is_test_file(path) and holds_tests(read_source(path))
    except TemplateError:
        # Its tests cannot be read, which the run is to report.
        return True


def _write(path: str, text: str) -> None:
    try:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_bytes(text.encode())
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
