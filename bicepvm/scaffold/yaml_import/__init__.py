"""Turns a director's YAML configuration into a template."""
