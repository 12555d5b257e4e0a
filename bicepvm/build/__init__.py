"""Compiles a project of many files to one template in the backend's subset."""
