"""What a what-if says beyond its writes: what stays behind, and the names behind ids."""
