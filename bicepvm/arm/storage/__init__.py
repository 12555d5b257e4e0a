"""Where resources and deployments are kept, and the generic provider."""
