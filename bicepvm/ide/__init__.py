"""Editor features as plain functions over offsets. Nothing here has heard of LSP."""
