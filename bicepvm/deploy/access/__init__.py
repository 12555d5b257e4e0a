"""Who may do and see what: permissions, roles and restricted views."""
