"""What the backend would refuse, found by evaluating a template without a tenant."""
