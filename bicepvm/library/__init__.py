"""The functions of the public Python API. `bicepvm/__init__.py` exports them."""
