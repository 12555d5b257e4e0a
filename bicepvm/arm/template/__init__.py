"""From a template and its parameters to resources in the order of deployment."""
