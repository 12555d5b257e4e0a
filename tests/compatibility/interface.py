"""Describes the public interface as data: the Python names, and the commands with their flags."""

import contextlib
import inspect
import io
import re
from pathlib import Path

import bicepvm
from bicepvm.cli.main import main

METHODS = {
    "Deployment": ["to_json"],
    "Diagnostic": ["to_json"],
    "RestApi": ["__init__", "__enter__", "__exit__", "close"],
    "Sandbox": ["__init__", "__enter__", "__exit__", "add", "close", "reset", "resources"],
    "WhatIf": ["to_json"],
}


def signatures():
    """The parameters of each public function and method, without their annotations."""
    public = {name: getattr(bicepvm, name) for name in bicepvm.__all__}
    functions = {name: each for name, each in public.items() if inspect.isfunction(each)}
    for owner, methods in METHODS.items():
        for method in methods:
            functions[f"{owner}.{method}"] = getattr(public[owner], method)
    return {name: _parameters(each) for name, each in functions.items()}


def _parameters(function):
    described = []
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            continue
        place = "keyword" if each.kind is each.KEYWORD_ONLY else position
        value = each.default.as_posix() if isinstance(each.default, Path) else each.default
        default = "" if value is each.empty else f"={value}"
        described.append(f"{place}: {each.name}{default}")
    return described


def commands(*words):
    """The flags of this command and of all below it, with their choices, as `--help` lists them."""
    shown = io.StringIO()
    with contextlib.redirect_stdout(shown), contextlib.suppress(SystemExit):
        main([*words, "--help"])
    text = shown.getvalue()
    flags = []
    for invocation in re.findall(r"^  (-\S+(?: \S+)*)", text, re.MULTILINE):
        names = re.findall(r"(?:^|, )(-[\w-]+)", invocation)
        flags += names
        if choices := re.search(r"\{(.*?)\}", invocation):
            flags += [f"{names[-1]} {choice}" for choice in choices[1].split(",")]
    found = {" ".join(["bicepvm", *words]): flags}
    for action in re.findall(r"^    ([a-z][\w-]*)(?:  |$)", text, re.MULTILINE):
        found |= commands(*words, action)
    return found
