"""SQLite files, as the sandbox and the ARM emulator both keep them."""
