"""A user's project: its configuration, its environments, and finding and loading its files."""
