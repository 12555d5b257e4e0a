"""The record that a deployment leaves."""
