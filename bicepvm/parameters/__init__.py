"""Parameter values as users give them: in files, in variables and as arguments."""
