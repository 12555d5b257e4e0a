"""Warnings about what the backend accepts, but is probably a mistake.

Each file is one rule: its code, explanation, examples, messages and check. `all_rules.py` lists
them, and `support/` holds what several of them need.
"""
