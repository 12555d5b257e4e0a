"""Turns what a tenant holds into a template."""
