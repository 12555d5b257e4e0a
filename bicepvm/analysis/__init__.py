"""Finds what the backend would refuse, without a tenant.

`template.py` finds what needs no parameter values, and `rehearsal.py` the rest.
"""
