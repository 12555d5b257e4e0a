"""The one evaluator, parameter binding, parameter files and the expansion of resources."""
