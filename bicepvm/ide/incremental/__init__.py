"""Analyses an edited template from what the edit left alone. The result equals a fresh one."""
