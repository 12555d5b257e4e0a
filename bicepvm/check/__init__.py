"""Runs a check in order: the analysis, the rules, the suppressions and levels, and the fixes."""
