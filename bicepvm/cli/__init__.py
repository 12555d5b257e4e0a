"""Arguments and rendering. No language logic."""
