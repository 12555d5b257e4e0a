"""The language server: a thin pygls adapter over `bicepvm.ide`."""
