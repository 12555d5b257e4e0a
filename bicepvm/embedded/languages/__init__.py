"""The small languages inside strings. One parser for each serves the checks and the simulation."""
