"""The YAML inside a template: reading it with positions, and mapping those to the source."""
