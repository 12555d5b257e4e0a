"""First templates: a new project, a new resource, or an imported YAML configuration."""
