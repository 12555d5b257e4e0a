"""The simulated processors. Importing this declares them all."""

from bicepvm.simulation.processors import fields, flow, parsing, patterns, syslog, text, times

__all__ = ["fields", "flow", "parsing", "patterns", "syslog", "text", "times"]
