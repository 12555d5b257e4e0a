"""Saved plans: what a what-if showed, kept so that a deployment can be held to it."""
