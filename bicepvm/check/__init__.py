"""The type checker, the specification's checks on evaluated resources, and the warning rules."""
