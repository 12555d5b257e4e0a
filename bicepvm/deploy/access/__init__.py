"""Who may do and see what: permissions and roles."""
