"""Every code with its severity, messages and explanation. Call sites hold no wording."""
