"""What-if and deployment, over any `Tenant`."""
