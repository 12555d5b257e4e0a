"""Changes for which we write the template: a rollback and a retirement."""
