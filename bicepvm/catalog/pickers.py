"""The lists of resources that the console's form can offer for a parameter."""

# The values of `@metadata({ picker })`, by the short names of the types that the form can offer.
PICKERS = {
    "directors": "director",
    "clusters": "cluster",
    "devices": "device",
    "targets": "target",
    "pipelines": "pipeline",
    "advancedRoutes": "advancedRoute",
    "datasets": "dataset",
    "profiles": "profile",
    "vault/secrets": "vaultSecret",
}
