"""Pieces of templates, and a way to see where a diagnostic points."""

from pathlib import Path

JSON = ("--format", "json")
STATE = ("--state", "azure.db")
SECRET = "c0rrect-h0rse"


def thing(name, properties=None, **rest):
    body = {"type": "Lab.Things/things", "apiVersion": "2024-01-01", "name": name}
    return body | {"properties": properties or {}} | rest


def nested(name, inner, parameters=None, **rest):
    properties = {
        "mode": "Incremental",
        "expressionEvaluationOptions": {"scope": "inner"},
        "parameters": {key: {"value": each} for key, each in (parameters or {}).items()},
        "template": inner,
    }
    return thing(name, properties, type="Microsoft.Resources/deployments", **rest)


def schema(kind):
    return {"$schema": f"https://schema.management.azure.com/schemas/2019-08-01/{kind}.json#"}


def marked(diagnostic):
    """The text of its range, which lies in one line."""
    start, end = diagnostic["range"]["start"], diagnostic["range"]["end"]
    line = Path(diagnostic["file"]).read_text().splitlines()[start["line"]]
    return line[start["character"] : end["character"]]
