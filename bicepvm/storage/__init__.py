"""SQLite files with a versioned format, and locks that tell which deployments are running."""
