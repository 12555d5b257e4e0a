"""The `[expression]` language, and the functions that need no deployment."""
