"""The entry point of `python -m bicepvm`."""

from bicepvm.cli.main import run

run()
