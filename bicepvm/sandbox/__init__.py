"""The sandbox: a tenant in one SQLite file, to rehearse deployments on."""
