"""Tells a pipeline's file from other YAML, which is none of our business."""

import re
from collections.abc import Callable

from bicepvm.catalog.processors import PIPELINE


def is_pipeline(text: str, is_in_project: bool, is_loaded: Callable[[], bool]) -> bool:
    """`is_loaded` says whether a template or a parameter file loads it, which takes a search.

    Other products' files have `processors` too, but beside keys of their own.
    """
    keys = set(re.findall(r"(?m)^([\w-]+):", text))
    if "processors" in keys:
        return (is_in_project and keys <= PIPELINE.members.keys()) or is_loaded()
    is_just_begun = re.fullmatch(r"\s*+\w*+\s*+", text) is not None
    return is_just_begun and is_loaded()
