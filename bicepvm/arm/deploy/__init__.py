"""Preparing, predicting and running deployments."""
