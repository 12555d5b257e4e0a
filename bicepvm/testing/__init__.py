"""Runs the tests and assertions of `*.test.bicep` files."""
