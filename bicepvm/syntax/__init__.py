"""Text to tree. Parsing never fails: any text gives a tree, its comments and findings."""
