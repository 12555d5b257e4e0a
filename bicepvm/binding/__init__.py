"""Symbols, scopes, references, cycles and declared types. Evaluates nothing."""
