"""Results as lines of styled text."""
