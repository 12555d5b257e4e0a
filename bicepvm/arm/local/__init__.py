"""What-ifs and deployments without a server, reported as those of DataStream templates are."""
