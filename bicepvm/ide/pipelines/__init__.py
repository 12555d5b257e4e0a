"""The editor features inside a pipeline's YAML, in a template's string or in its own file."""
