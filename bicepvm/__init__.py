"""Check, preview and deploy VirtualMetric DataStream templates."""

__version__ = "0.1.0"
