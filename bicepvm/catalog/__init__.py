"""Each resource type declared once, as data, and the settings of device and target types."""
