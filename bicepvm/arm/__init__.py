"""ARM templates, and an emulator of the Azure API that deploys them."""
