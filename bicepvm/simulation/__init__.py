"""Runs an event through pipelines as the vendor's docs describe, and says where they do not."""
