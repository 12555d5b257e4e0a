"""Values, types and the work budget. Knows nothing of syntax."""
